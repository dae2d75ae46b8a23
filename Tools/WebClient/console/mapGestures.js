/** Pixels that a press may wander and still be a click. */
const CLICK_SLACK = 4;
const KEY_PAN_PIXELS = 60;
export const ZOOM_STEP = 1.4;

/**
 * Turns the pointer, the wheel and the keys on a canvas into moves of a map. All figures are in pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {object} map
 * @param {(right: number, down: number) => void} map.pan
 * @param {(factor: number, x?: number, y?: number) => void} map.zoom
 * @param {() => void} map.fit
 * @param {(x: number, y: number) => void} map.click
 * @param {(at: {x: number, y: number} | undefined) => void} map.hover
 */
export function listenForGestures(canvas, map) {
    /** @type {{x: number, y: number, isDrag: boolean} | undefined} */
    let press;
    canvas.addEventListener("pointerdown", (event) => {
        if (event.button !== 0 || !event.isPrimary) return;
        press = { x: event.offsetX, y: event.offsetY, isDrag: false };
        canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y, isPrimary }) => {
        if (!isPrimary) return;
        if (!press) {
            map.hover({ x, y });
        } else if (press.isDrag || Math.hypot(x - press.x, y - press.y) > CLICK_SLACK) {
            map.pan(press.x - x, press.y - y);
            press = { x, y, isDrag: true };
        }
    });
    canvas.addEventListener("pointerup", () => {
        if (press && !press.isDrag) map.click(press.x, press.y);
        press = undefined;
    });
    canvas.addEventListener("pointercancel", () => (press = undefined));
    canvas.addEventListener("pointerleave", () => map.hover(undefined));

    const onWheel = (/** @type {WheelEvent} */ event) => {
        event.preventDefault();
        const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
        // A pinch on a touchpad comes as a wheel with Ctrl, in small steps.
        map.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });

    /** @type {Record<string, () => void>} */
    const keys = {
        ArrowLeft: () => map.pan(-KEY_PAN_PIXELS, 0),
        ArrowRight: () => map.pan(KEY_PAN_PIXELS, 0),
        ArrowUp: () => map.pan(0, -KEY_PAN_PIXELS),
        ArrowDown: () => map.pan(0, KEY_PAN_PIXELS),
        "+": () => map.zoom(ZOOM_STEP),
        "=": () => map.zoom(ZOOM_STEP),
        "-": () => map.zoom(1 / ZOOM_STEP),
        f: () => map.fit(),
    };
    canvas.addEventListener("keydown", (event) => {
        const act = keys[event.key];
        if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        act();
    });
}
