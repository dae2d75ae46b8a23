/** @import {Child} from "./dom.js" */
import { el, patch } from "./dom.js";
import { roundUpNicely } from "./format.js";
import { Surface } from "./surface.js";
import { COLORS, SMALL_FONT } from "./theme.js";
import { swatch } from "./widgets.js";

const MARGIN = { left: 62, right: 16, top: 10, bottom: 24 };

/** @typedef {{left: number, right: number, top: number, bottom: number, yOf: (value: number) => number}} PlotArea */

/** What every plot has: a canvas, an axis of values, labels below, and a tooltip that follows the pointer. */
export class Chart {
    /** Where the pointer is, from the canvas's left edge. @type {number | undefined} */
    pointerX;
    #tooltip = el("div", "tooltip");

    /** @param {string} label @param {AbortSignal} signal @param {(pen: CanvasRenderingContext2D) => void} paint */
    constructor(label, signal, paint) {
        this.surface = new Surface(signal, paint);
        this.element = el("div", { class: "chart", role: "img", "aria-label": label });
        this.element.append(this.surface.canvas, this.#tooltip);
        this.surface.canvas.addEventListener("pointermove", (event) => this.#point(event.offsetX));
        this.surface.canvas.addEventListener("pointerleave", () => this.#point(undefined));
    }

    /**
     * Draws an axis from 0 to a round figure at or above the peak.
     * @param {CanvasRenderingContext2D} pen
     * @param {number} peak
     * @param {(value: number) => string} format
     * @returns {PlotArea}
     */
    drawAxis(pen, peak, format) {
        const { left, top } = MARGIN;
        const right = this.surface.width - MARGIN.right;
        const bottom = this.surface.height - MARGIN.bottom;
        const step = roundUpNicely(peak / 4);
        const steps = Math.ceil(peak / step);
        const yOf = (/** @type {number} */ value) => bottom - ((bottom - top) * value) / (steps * step);
        pen.font = SMALL_FONT;
        pen.textAlign = "right";
        pen.textBaseline = "middle";
        for (let index = 0; index <= steps; index++) {
            const y = Math.round(yOf(index * step));
            pen.fillStyle = COLORS.line;
            pen.fillRect(left, y, right - left, 1);
            pen.fillStyle = COLORS.muted;
            pen.fillText(index === 0 ? "0" : format(index * step), left - 8, y);
        }
        return { left, right, top, bottom, yOf };
    }

    /** @param {CanvasRenderingContext2D} pen @param {PlotArea} area @param {string} first @param {string} last */
    drawEnds(pen, area, first, last) {
        pen.fillStyle = COLORS.muted;
        pen.textAlign = "left";
        pen.fillText(first, area.left, area.bottom + 13);
        pen.textAlign = "right";
        pen.fillText(last, area.right, area.bottom + 13);
    }

    /** @param {number} x @param {string} title @param {{label: string, color: string, text: string}[]} lines */
    showTooltip(x, title, lines) {
        /** @type {Child[]} */
        const rows = lines.map(({ label, color, text }) => el("p", {}, swatch(color), label, el("b", {}, text)));
        patch(this.#tooltip, el("strong", {}, title), ...rows);
        const isAtRight = x > this.surface.width / 2;
        this.#tooltip.style.left = isAtRight ? "" : `${x + 12}px`;
        this.#tooltip.style.right = isAtRight ? `${this.surface.width - x + 12}px` : "";
    }

    /** @param {number | undefined} x */
    #point(x) {
        this.pointerX = x;
        if (x === undefined) patch(this.#tooltip);
        this.surface.invalidate();
    }
}
