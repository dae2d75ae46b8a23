/** @import {PlayerEvent} from "./types.js" */
import { el, patch } from "./dom.js";
import { badge, card, emptyState } from "./widgets.js";

/** @type {Record<string, "good" | "warn" | "bad">} */
const TONES = { reply: "good", packet: "good", event: "warn", chat: "warn", error: "bad" };

/** What a test player sent and received, with the newest at the bottom. */
export class EventLog {
    /** @type {PlayerEvent[] | undefined} */
    #shown;
    #lines = el("div", { class: "scroller", role: "log", "aria-label": "Events", tabindex: 0 });
    element = card("Events", [], this.#lines);

    constructor() {
        this.element.classList.add("event-log");
    }

    /** @param {PlayerEvent[]} events */
    show(events) {
        if (events === this.#shown) return;
        this.#shown = events;
        const lines = this.#lines;
        // Someone who has scrolled up is reading, and is left there.
        const isAtEnd = lines.scrollTop + lines.clientHeight >= lines.scrollHeight - 8;
        if (events.length === 0)
            patch(lines, emptyState("No events yet", "What the player sends and gets is listed here."));
        else patch(lines, ...events.map(eventLine));
        if (isAtEnd) requestAnimationFrame(() => (lines.scrollTop = lines.scrollHeight));
    }
}

/** @param {PlayerEvent} event */
function eventLine({ n, kind, name, text }) {
    const body = el("span", {}, name && el("bdi", "name", name), name && " ", el("bdi", "muted", text));
    return el("p", { class: "event", "data-key": n }, badge(kind, TONES[kind]), body);
}
