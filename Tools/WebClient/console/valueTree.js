// Shows the values of a component, whatever their shape.
import { el } from "./dom.js";
import { formatNumber } from "./format.js";

const MOST_MEMBERS = 200;
/** A longer list starts folded. */
const MOST_UNFOLDED = 12;

/**
 * Parses JSON. Where the browser tells the source text, a whole number that a double would round becomes a BigInt.
 * @param {string} text
 */
export function parseExactly(text) {
    /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
    const revive = (_key, value, context) => {
        const isRounded = typeof value === "number" && !Number.isSafeInteger(value);
        return isRounded && context?.source && /^-?\d+$/.test(context.source) ? BigInt(context.source) : value;
    };
    return JSON.parse(text, revive);
}

/** @param {unknown} value */
function leaf(value) {
    if (typeof value === "string") return el("bdi", "string", `"${value}"`);
    if (typeof value === "number" && !Number.isInteger(value)) {
        const rounded = Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2);
        return el("span", { class: "numeral", title: String(value) }, String(Number(rounded)));
    }
    return el("span", typeof value === "boolean" || value === null ? "keyword" : "numeral", String(value));
}

/** @param {string} name @param {Node[]} parts */
function line(name, ...parts) {
    return el("div", { class: "member", "data-key": name }, el("bdi", "key", name), el("span", "value", ...parts));
}

/** @param {string} name @param {unknown} value @returns {HTMLElement} */
function member(name, value) {
    if (typeof value !== "object" || value === null) return line(name, leaf(value));
    const entries = Object.entries(value);
    if (entries.length === 0) return line(name, el("span", "muted", "empty"));
    const isVector = entries.every(([key, part]) => /^[xyzw]$/.test(key) && typeof part === "number");
    if (isVector) return line(name, ...entries.map(([key, part]) => el("span", "axis", el("i", {}, key), leaf(part))));
    const size = Array.isArray(value) && el("span", "muted", ` [${entries.length}]`);
    const attributes = { class: "branch", "data-key": name, open: entries.length <= MOST_UNFOLDED };
    return el("details", attributes, el("summary", {}, el("bdi", "key", name), size), valueTree(value));
}

/** @param {unknown} values */
export function valueTree(values) {
    const entries = Object.entries(typeof values === "object" && values !== null ? values : { value: values });
    const members = entries.slice(0, MOST_MEMBERS).map(([name, value]) => member(name, value));
    const rest = entries.length - members.length;
    return el("div", "tree", ...members, rest > 0 && el("p", "muted", `and ${formatNumber(rest)} more`));
}
