/** @import {Child} from "./dom.js" */
import { el } from "./dom.js";

/**
 * @template Row
 * @typedef {{title: string, cell: (row: Row) => Child, class?: string}} Column
 */

/**
 * A table for `patch`, which follows each row by its key.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => string} keyOf
 */
export function table(columns, rows, keyOf) {
    const titles = columns.map((column) => el("th", { scope: "col", class: column.class }, column.title));
    const lines = rows.map((row) => {
        const cells = columns.map((column) => el("td", { class: column.class }, column.cell(row)));
        return el("tr", { "data-key": keyOf(row) }, ...cells);
    });
    const whole = el("table", {}, el("thead", {}, el("tr", {}, ...titles)), el("tbody", {}, ...lines));
    return el("div", { class: "table", "data-key": "table" }, whole);
}
