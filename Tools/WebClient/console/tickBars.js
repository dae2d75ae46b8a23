/** @import {Profile} from "./types.js" */
import { Chart } from "./chart.js";
import { formatMs } from "./format.js";
import { COLORS, seriesColor } from "./theme.js";

/** A profile covers at most this many ticks. */
const SLOTS = 100;
const LEAST_PEAK_MS = 0.02;

/** A bar for each timed tick, stacked by phase. */
export class TickBars {
    /** @type {Profile | undefined} */
    #profile;
    #chart;

    /** @param {AbortSignal} signal */
    constructor(signal) {
        this.#chart = new Chart("The time of each tick, by phase", signal, (pen) => this.#paint(pen));
        this.element = this.#chart.element;
    }

    /** @param {Profile} profile */
    show(profile) {
        this.#profile = profile;
        this.#chart.surface.invalidate();
    }

    /** @param {CanvasRenderingContext2D} pen */
    #paint(pen) {
        if (!this.#profile) return;
        const { ticks, phases, tick_period_ms: budget } = this.#profile;
        const [first, last] = [ticks[0], ticks.at(-1)];
        if (!first || !last) return;
        const area = this.#chart.drawAxis(pen, Math.max(LEAST_PEAK_MS, ...ticks.map((tick) => tick.ms)), formatMs);
        const slot = (area.right - area.left) / Math.max(SLOTS, ticks.length);
        const start = area.right - slot * ticks.length;
        const hasRoomForBoth = area.right - start > 160;
        this.#chart.drawEnds(
            pen,
            { ...area, left: start },
            hasRoomForBoth ? `tick ${first.tick}` : "",
            `tick ${last.tick}`,
        );
        const pointed = Math.floor(((this.#chart.pointerX ?? -Infinity) - start) / slot);

        for (const [index, tick] of ticks.entries()) {
            const x = Math.round(start + index * slot);
            const width = Math.max(1, Math.round(start + (index + 1) * slot) - x - 2);
            pen.globalAlpha = !ticks[pointed] || index === pointed ? 0.9 : 0.45;
            // What no phase covers stays grey.
            pen.fillStyle = COLORS.line;
            pen.fillRect(x, area.yOf(tick.ms), width, area.bottom - area.yOf(tick.ms));
            let below = 0;
            for (const [order, phase] of phases.entries()) {
                const above = below + (tick.phases[phase] ?? 0);
                pen.fillStyle = seriesColor(order);
                pen.fillRect(x, area.yOf(above), width, area.yOf(below) - area.yOf(above));
                below = above;
            }
        }
        pen.globalAlpha = 1;

        if (area.yOf(budget) >= area.top) {
            pen.fillStyle = COLORS.text;
            for (let x = area.left; x < area.right - 4; x += 8) pen.fillRect(x, Math.round(area.yOf(budget)), 4, 1);
        }

        const tick = ticks[pointed];
        if (!tick) return;
        const lines = phases.map((label, order) => ({ label, color: seriesColor(order), ms: tick.phases[label] ?? 0 }));
        const largest = lines.sort((a, b) => b.ms - a.ms).slice(0, 5);
        this.#chart.showTooltip(
            start + (pointed + 0.5) * slot,
            `Tick ${tick.tick}: ${formatMs(tick.ms)}`,
            largest.map((line) => ({ ...line, text: formatMs(line.ms) })),
        );
    }
}
