// The small parts that several screens share.
/** @import {Child} from "./dom.js" */
/** @import {IconName} from "./icons.js" */
import { Unreachable } from "./api.js";
import { el, patch } from "./dom.js";
import { messageOf } from "./format.js";
import { icon } from "./icons.js";

/** @param {string} label @param {() => void} onclick @param {{icon?: IconName, class?: string}} [look] */
export function button(label, onclick, look = {}) {
    const attributes = { type: "button", class: `button ${look.class ?? ""}`, onclick };
    return el("button", attributes, look.icon && icon(look.icon), el("span", {}, label));
}

/** @param {IconName} name @param {string} label @param {() => void} onclick */
export function iconButton(name, label, onclick) {
    const attributes = { type: "button", class: "button square", title: label, "aria-label": label, onclick };
    return el("button", attributes, icon(name));
}

/** @param {string} label @param {string} value @param {(text: string) => void} onSearch */
export function searchBox(label, value, onSearch) {
    const input = el("input", { type: "search", placeholder: label, "aria-label": label, maxlength: 200, value });
    input.addEventListener("input", () => onSearch(input.value.trim()));
    return input;
}

/** @param {string} value @param {string} [label] */
export function option(value, label = value) {
    return el("option", { value, "data-key": value }, label);
}

/** @param {string} label @param {HTMLElement} control */
export function labelled(label, control) {
    return el("label", "field", el("span", {}, label), control);
}

/** @param {string} text @param {"plain" | "good" | "warn" | "bad"} [tone] */
export function badge(text, tone = "plain") {
    return el("span", `badge ${tone}`, text);
}

/** @param {string} color */
export function swatch(color) {
    return el("span", { class: "swatch", style: `background: ${color}` });
}

/** A bar for a share of 1, with its figure. @param {number} share @param {string} color @param {string} text */
export function meter(share, color, text) {
    const style = `width: ${(Math.min(1, share || 0) * 100).toFixed(1)}%; background: ${color}`;
    return el("span", "meter", el("span", "figure", text), el("span", "track", el("span", { style })));
}

/** @param {string} title @param {Child[]} extras What stands at the right of the title. @param {Child[]} body */
export function card(title, extras, ...body) {
    const header = el("header", {}, el("h2", {}, title), ...extras);
    return el("section", { class: "card", "aria-label": title }, header, ...body);
}

/** @param {Child} title @param {Child} subtitle @param {Child[]} tools */
export function heading(title, subtitle, ...tools) {
    const titles = el("div", "titles", el("h1", {}, title), el("p", {}, subtitle));
    return el("header", "heading", titles, el("div", "tools", ...tools));
}

/** @param {string} title @param {Child[]} advice */
export function emptyState(title, ...advice) {
    return el("div", "empty", el("strong", {}, title), el("p", {}, ...advice));
}

/** A line that says what went wrong, and takes no room until then. */
export class Problem {
    element = el("p", { class: "problem", role: "alert" });

    /** @param {unknown} error */
    show(error) {
        patch(this.element, messageOf(error));
    }

    /**
     * For a request that is repeated anyway: the banner already tells of a server that is away.
     * @param {unknown} error
     */
    showRefusal = (error) => {
        if (!(error instanceof Unreachable)) this.show(error);
    };

    clear() {
        patch(this.element);
    }
}
