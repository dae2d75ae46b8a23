import { el } from "./dom.js";

/** A canvas that fills its parent, is sharp at any pixel ratio, and is painted only after `invalidate`. */
export class Surface {
    canvas = el("canvas", "surface");
    /** In CSS pixels, as is all that is painted. */
    width = 0;
    height = 0;
    #isScheduled = false;
    #paint;

    /**
     * @param {AbortSignal} signal
     * @param {(pen: CanvasRenderingContext2D, now: number) => void} paint
     */
    constructor(signal, paint) {
        this.#paint = paint;
        const observer = new ResizeObserver(() => {
            this.width = this.canvas.clientWidth;
            this.height = this.canvas.clientHeight;
            this.invalidate();
        });
        observer.observe(this.canvas);
        signal.addEventListener("abort", () => observer.disconnect());
    }

    invalidate() {
        if (this.#isScheduled) return;
        this.#isScheduled = true;
        requestAnimationFrame(() => {
            this.#isScheduled = false;
            if (this.width === 0 || this.height === 0 || !this.canvas.isConnected) return;
            this.#paint(clearCanvas(this.canvas, this.width, this.height), performance.now());
        });
    }
}

/**
 * Sizes and empties the canvas, and returns a pen that measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function clearCanvas(canvas, width, height) {
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    return pen;
}
