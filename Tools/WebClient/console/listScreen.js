/** @import {Child} from "./dom.js" */
/** @import {Column} from "./table.js" */
/** @import {Context} from "./types.js" */
import { remember } from "./address.js";
import { el, patch } from "./dom.js";
import { formatCount } from "./format.js";
import { Poller } from "./poller.js";
import { table } from "./table.js";
import { emptyState, heading, Problem, searchBox } from "./widgets.js";

const PERIOD_MS = 1000;

/**
 * A table that the server searches, and that keeps itself up to date.
 * @template Row
 * @param {Context} context
 * @param {object} list
 * @param {string} list.title
 * @param {string} list.noun
 * @param {Column<Row>[]} list.columns
 * @param {(row: Row) => string} list.keyOf
 * @param {(search: string) => Promise<{rows: Row[], total: number}>} list.load
 * @param {() => Child} list.whenEmpty
 * @param {HTMLElement[]} [list.tools] A change to one of them loads the list again.
 */
export function listScreen({ query, signal }, { title, noun, columns, keyOf, load, whenEmpty, tools = [] }) {
    let search = query.get("search") ?? "";
    const summary = el("span", {}, "Loading…");
    const body = el("div", "card");
    const problem = new Problem();

    const refresh = async () => {
        const asked = search;
        const { rows, total } = await load(asked);
        problem.clear();
        patch(summary, `${rows.length < total ? `Showing ${rows.length} of ` : ""}${formatCount(total, noun)}`);
        if (rows.length > 0) patch(body, table(columns, rows, keyOf));
        else if (asked) patch(body, emptyState(`No ${noun} matches “${asked}”`, "Try fewer letters."));
        else patch(body, whenEmpty());
        return PERIOD_MS;
    };
    const poller = new Poller(signal, refresh, problem.showRefusal);
    const box = searchBox(`Search ${noun}s`, search, (text) => {
        search = text;
        remember("search", text);
        poller.wake();
    });
    for (const tool of tools) tool.addEventListener("change", () => poller.wake());
    return el("div", "page", heading(title, summary, box, ...tools), problem.element, body);
}
