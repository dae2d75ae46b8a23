/** @import {PlotArea} from "./chart.js" */
/** @import {Sample} from "./vitals.js" */
import { Chart } from "./chart.js";
import { el, patch } from "./dom.js";
import { COLORS } from "./theme.js";
import { card, swatch } from "./widgets.js";

/** @typedef {{label: string, color: string, read: (sample: Sample) => number | undefined}} Series */

/**
 * @typedef {object} PlotSpec
 * @property {string} title
 * @property {(value: number) => string} format
 * @property {number} leastPeak So that an idle server's noise does not fill the plot.
 * @property {() => Series[]} series
 */

/** A card with the latest figures of a few series, and their lines over time. */
export class TimePlot {
    /** @type {Sample[]} */
    #samples = [];
    #spanMs = 0;
    #figures = el("div", "figures");
    #spec;
    #chart;

    /** @param {PlotSpec} spec @param {AbortSignal} signal */
    constructor(spec, signal) {
        this.#spec = spec;
        this.#chart = new Chart(`${spec.title} over time`, signal, (pen) => this.#paint(pen));
        this.element = card(spec.title, [], this.#figures, this.#chart.element);
    }

    /** @param {Sample[]} samples @param {number} spanMs */
    show(samples, spanMs) {
        const latest = samples.at(-1);
        this.#samples = samples.filter((sample) => latest && sample.at >= latest.at - spanMs);
        this.#spanMs = spanMs;
        const figures = this.#readings(latest).map(({ label, color, text }) =>
            el("p", {}, el("b", {}, text), el("span", {}, swatch(color), label)),
        );
        patch(this.#figures, ...figures);
        this.#chart.surface.invalidate();
    }

    /** @param {Sample | undefined} sample */
    #readings(sample) {
        return this.#spec.series().map(({ label, color, read }) => {
            const value = sample && read(sample);
            return { label, color, text: value === undefined ? "–" : this.#spec.format(value) };
        });
    }

    /** @param {CanvasRenderingContext2D} pen */
    #paint(pen) {
        const series = this.#spec.series();
        const values = series.flatMap(({ read }) => this.#samples.map((sample) => read(sample) ?? 0));
        const peak = values.reduce((most, value) => Math.max(most, value * 1.05), this.#spec.leastPeak);
        const area = this.#chart.drawAxis(pen, peak, this.#spec.format);
        this.#chart.drawEnds(pen, area, `${this.#spanMs / 60_000} min ago`, "now");
        const end = this.#samples.at(-1)?.at ?? 0;
        /** @param {Sample} sample */
        const xOf = (sample) => area.right - ((area.right - area.left) * (end - sample.at)) / this.#spanMs;
        for (const { color, read } of series.reverse()) {
            /** @type {[number, number][][]} */
            const runs = [[]];
            for (const sample of this.#samples) {
                const value = read(sample);
                if (value === undefined || sample.followsGap) runs.push([]);
                if (value !== undefined) runs.at(-1)?.push([xOf(sample), area.yOf(value)]);
            }
            for (const run of runs) drawLine(pen, area, run, color);
        }

        const { pointerX } = this.#chart;
        if (pointerX === undefined || this.#samples.length === 0) return;
        const distanceOf = (/** @type {Sample} */ sample) => Math.abs(xOf(sample) - pointerX);
        const nearest = this.#samples.reduce((best, sample) => (distanceOf(sample) < distanceOf(best) ? sample : best));
        pen.fillStyle = COLORS.muted;
        pen.fillRect(Math.round(xOf(nearest)), area.top, 1, area.bottom - area.top);
        this.#chart.showTooltip(xOf(nearest), new Date(nearest.at).toLocaleTimeString(), this.#readings(nearest));
    }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {PlotArea} area
 * @param {[number, number][]} points
 * @param {string} color
 */
function drawLine(pen, area, points, color) {
    const [first, last] = [points[0], points.at(-1)];
    if (!first || !last) return;
    pen.strokeStyle = pen.fillStyle = color;
    pen.lineWidth = 1.75;
    pen.lineJoin = "round";
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.stroke();
    pen.lineTo(last[0], area.bottom);
    pen.lineTo(first[0], area.bottom);
    pen.globalAlpha = 0.09;
    pen.fill();
    pen.globalAlpha = 1;
    pen.beginPath();
    pen.arc(...last, 2.5, 0, 2 * Math.PI);
    pen.fill();
}
