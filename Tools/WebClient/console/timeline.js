/** @import {ReplayState} from "./types.js" */
import { el, patch } from "./dom.js";
import { formatClock, formatNumber } from "./format.js";
import { icon } from "./icons.js";
import { iconButton, option } from "./widgets.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

/** A replay's controls. They say which tick is wanted; the picture follows as fast as the server can play. */
export class Timeline {
    /** Undefined until the replay's length is known, unless a link named a tick. @type {number | undefined} */
    #wanted;
    #first = 0;
    #last = Infinity;
    #periodMs = 1;
    /** While it plays, the time at which `#wanted` was due. @type {number | undefined} */
    #playedAt;
    #slider = el("input", { type: "range", "aria-label": "Timeline", step: 1 });
    #number = el("input", { type: "number", "aria-label": "Tick", step: 1 });
    #speed = el("select", { "aria-label": "Speed" }, ...SPEEDS.map((speed) => option(String(speed), `${speed}×`)));
    #play = iconButton("play", "Play", () => this.#togglePlay());
    #marks = el("div", "marks");
    #length = el("span", "muted");
    #clock = el("span", "clock");
    #onChange;

    /** @param {number | undefined} start @param {() => void} onChange */
    constructor(start, onChange) {
        this.#wanted = start;
        this.#onChange = onChange;
        this.#speed.value = "1";
        this.#play.classList.add("primary");
        this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
        this.#number.addEventListener("change", () => this.seek(this.#number.valueAsNumber));
        const buttons = el(
            "div",
            "row",
            iconButton("first", "Go to the start", () => this.seek(this.#first)),
            iconButton("left", "Step back", () => this.seek((this.#wanted ?? 0) - 1)),
            this.#play,
            iconButton("right", "Step forward", () => this.seek((this.#wanted ?? 0) + 1)),
            iconButton("last", "Go to the end", () => this.seek(this.#last)),
        );
        const track = el("div", "slider", this.#slider, this.#marks);
        const place = el("div", "row", this.#number, this.#length, this.#speed);
        const attributes = { class: "card timeline", "aria-label": "Playback", disabled: true };
        this.element = el("fieldset", attributes, buttons, this.#clock, track, place);
    }

    get wanted() {
        return this.#wanted;
    }

    get isPlaying() {
        return this.#playedAt !== undefined;
    }

    /** @param {ReplayState} replay @param {number} periodMs */
    describe({ first_tick: first, last_tick: last, differs_at: differsAt }, periodMs) {
        this.#first = first;
        this.#last = last;
        this.#periodMs = periodMs;
        this.element.disabled = false;
        for (const input of [this.#slider, this.#number]) Object.assign(input, { min: first, max: last });
        patch(this.#length, `of ${formatNumber(last)}`);
        patch(this.#marks, differsAt !== null && this.#mark(differsAt));
        this.#want(this.#wanted ?? first);
    }

    /** Pauses there. @param {number} tick */
    seek(tick) {
        if (Number.isNaN(tick)) return;
        this.#setPlaying(false);
        this.#want(tick);
        this.#number.value = String(this.#wanted);
        this.#onChange();
    }

    /** While it plays, moves on by the ticks that have come due. A slow server slows the play, and is not outrun. */
    advance() {
        if (this.#playedAt === undefined) return;
        const tickMs = this.#periodMs / Number(this.#speed.value);
        const now = performance.now();
        const from = Math.max(this.#playedAt, now - Math.max(1000, tickMs));
        const due = Math.floor((now - from) / tickMs);
        this.#playedAt = from + due * tickMs;
        this.#want((this.#wanted ?? this.#first) + due);
        if (this.#wanted === this.#last) this.#setPlaying(false);
    }

    /** @param {number} tick */
    #want(tick) {
        const wanted = Math.min(this.#last, Math.max(this.#first, Math.round(tick)));
        this.#wanted = wanted;
        this.#slider.value = String(wanted);
        this.#slider.style.setProperty("--played", this.#placeOf(wanted));
        // The user may be typing another number.
        if (document.activeElement !== this.#number) this.#number.value = String(wanted);
        patch(this.#clock, formatClock((wanted - this.#first) * this.#periodMs));
    }

    /** @param {number} tick */
    #placeOf(tick) {
        return `${(100 * (tick - this.#first)) / Math.max(1, this.#last - this.#first)}%`;
    }

    /** @param {number} tick */
    #mark(tick) {
        const label = `Go to tick ${tick}, where the replay differs`;
        const style = `left: ${this.#placeOf(tick)}`;
        return el("button", {
            "data-key": tick,
            title: label,
            "aria-label": label,
            style,
            onclick: () => this.seek(tick),
        });
    }

    #togglePlay() {
        if (!this.isPlaying && this.#wanted === this.#last) this.#want(this.#first);
        this.#setPlaying(!this.isPlaying);
        this.#onChange();
    }

    /** @param {boolean} plays */
    #setPlaying(plays) {
        this.#playedAt = plays ? performance.now() : undefined;
        this.#play.title = this.#play.ariaLabel = plays ? "Pause" : "Play";
        patch(this.#play, icon(plays ? "pause" : "play"));
    }
}
