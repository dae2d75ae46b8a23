// Makes a form from a message's descriptor, and reads it in Protobuf's JSON form.
/** @import {Catalog, Field} from "./types.js" */
import { el } from "./dom.js";
import { button, iconButton, option } from "./widgets.js";

/**
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {() => unknown} read It gives undefined if the user left it empty, and throws if the input is no value.
 */

/** @typedef {Catalog["messages"]} Messages */

/** What an empty input stands for in a list or a map, where it cannot be left out. */
const ZEROES = { int: "0", uint: "0", float: 0, bool: false, string: "", bytes: "", enum: 0, message: {} };

/** @type {Record<string, {pattern?: string, placeholder: string, title?: string}>} */
const TEXT_INPUTS = {
    int: { pattern: "-?\\d+", placeholder: "0", title: "A whole number" },
    uint: { pattern: "\\d+", placeholder: "0", title: "A whole number, 0 or more" },
    bytes: { pattern: "[A-Za-z0-9+\\/_\\-]*={0,2}", placeholder: "Base64", title: "Bytes in Base64" },
    string: { placeholder: "" },
};

/**
 * @param {Messages} messages
 * @param {string} type
 * @param {string} [path] Of the field that holds the message. It names the inputs, as in "terms.gives".
 * @returns {Editor}
 */
export function messageEditor(messages, type, path = "") {
    const fields = messages[type];
    if (!fields || type.startsWith("google.protobuf.")) return jsonEditor(path || type);
    const pathOf = (/** @type {string} */ name) => (path ? `${path}.${name}` : name);
    /** @type {Editor[]} */
    const parts = [];
    for (const field of fields) {
        const choices = field.oneof ? fields.filter(({ oneof }) => oneof === field.oneof) : [];
        if (!field.oneof) parts.push(memberEditor(field, fieldEditor(messages, field, pathOf(field.name))));
        else if (field === choices[0]) parts.push(oneofEditor(messages, field.oneof, choices, pathOf));
    }
    const element = el("div", "message", ...parts.map((part) => part.element));
    if (fields.length === 0) element.append(el("p", "muted", "This message has no fields."));
    return { element, read: () => Object.assign({}, ...parts.map((part) => part.read())) };
}

/**
 * Names a field's editor, and reads it as an object with that one member.
 * @param {Field} field
 * @param {Editor} editor
 */
function memberEditor(field, editor) {
    let type = field.message?.split(".").at(-1) ?? field.type;
    if (field.key) type = `map of ${field.key} to ${type}`;
    else if (field.repeated) type = `list of ${type}`;
    return { element: captioned(field.name, type, editor.element), read: () => ({ [field.name]: editor.read() }) };
}

/** @param {string} name @param {string} type @param {HTMLElement[]} controls */
function captioned(name, type, ...controls) {
    const isOneInput = controls.length === 1 && controls[0]?.matches("input, select, textarea");
    return el(isOneInput ? "label" : "div", "field", el("span", {}, name, el("i", {}, type)), ...controls);
}

/** @param {Messages} messages @param {Field} field @param {string} path @returns {Editor} */
function fieldEditor(messages, field, path) {
    if (field.key) return mapEditor(messages, field, path);
    if (field.repeated) return listEditor(messages, field, path);
    if (field.type === "message") return optionalEditor(path, () => valueEditor(messages, field, path));
    return valueEditor(messages, field, path);
}

/**
 * One value of the field's type.
 * @param {Messages} messages
 * @param {Field} field
 * @param {string} path
 * @returns {Editor}
 */
function valueEditor(messages, field, path) {
    if (field.type === "message") return messageEditor(messages, field.message ?? "", path);
    if (field.type === "enum") {
        const element = el("select", { "aria-label": path }, ...(field.values ?? []).map((name) => option(name)));
        return { element, read: () => element.value };
    }
    if (field.type === "bool") {
        const element = el("input", { type: "checkbox", "aria-label": path });
        return { element, read: () => element.checked || undefined };
    }
    if (field.type === "float") {
        const element = el("input", { type: "number", step: "any", placeholder: "0", "aria-label": path });
        return { element, read: () => (element.value ? element.valueAsNumber : undefined) };
    }
    // Whole numbers stay text, since a JavaScript number would round those of 64 bits.
    const element = el("input", { ...TEXT_INPUTS[field.type], "aria-label": path, autocomplete: "off" });
    return { element, read: () => element.value || undefined };
}

/** @param {string} path @returns {Editor} */
function jsonEditor(path) {
    const element = el("textarea", { class: "mono", rows: 2, placeholder: "JSON", "aria-label": path });
    const read = () => {
        try {
            return element.value.trim() ? JSON.parse(element.value) : undefined;
        } catch (cause) {
            throw new Error(`the text of ${path} is not JSON`, { cause });
        }
    };
    return { element, read };
}

/**
 * Rows that the user adds and removes. None is made before it is asked for, so a message may contain itself.
 * @param {string} path
 * @param {(rowPath: string) => Editor} makeRow
 * @param {boolean} isSingle
 */
function rowsEditor(path, makeRow, isSingle) {
    /** @type {Set<Editor>} */
    const rows = new Set();
    let made = 0;
    const addRow = () => {
        const rowPath = isSingle ? path : `${path}[${made++}]`;
        const row = makeRow(rowPath);
        const remove = iconButton("close", `Remove ${rowPath}`, () => {
            rows.delete(row);
            line.remove();
            add.hidden = false;
            add.focus();
        });
        const line = el("div", "entry", row.element, remove);
        rows.add(row);
        add.before(line);
        add.hidden = isSingle;
        /** @type {HTMLElement | null} */ (line.querySelector("input, select, textarea, button"))?.focus();
    };
    const add = button(isSingle ? "Set" : "Add", addRow, { icon: "plus", class: "small" });
    add.ariaLabel = isSingle ? `Set ${path}` : `Add to ${path}`;
    return { element: el("div", "entries", add), readRows: () => [...rows].map((row) => row.read()) };
}

/** @param {string} path @param {() => Editor} make @returns {Editor} */
function optionalEditor(path, make) {
    const { element, readRows } = rowsEditor(path, make, true);
    return { element, read: () => readRows()[0] };
}

/** @param {Messages} messages @param {Field} field @param {string} path @returns {Editor} */
function listEditor(messages, field, path) {
    const { element, readRows } = rowsEditor(path, (rowPath) => valueEditor(messages, field, rowPath), false);
    return { element, read: () => readRows().map((value) => value ?? ZEROES[field.type]) };
}

/** @param {Messages} messages @param {Field} field @param {string} path @returns {Editor} */
function mapEditor(messages, field, path) {
    /** @param {string} rowPath */
    const makeRow = (rowPath) => {
        const rules = { ...TEXT_INPUTS[field.key ?? ""], required: field.key !== "string" };
        const key = el("input", { ...rules, placeholder: "key", "aria-label": `${rowPath} key` });
        const value = valueEditor(messages, field, `${rowPath} value`);
        const read = () => [key.value, value.read() ?? ZEROES[field.type]];
        return { element: el("div", "pair", key, value.element), read };
    };
    const { element, readRows } = rowsEditor(path, makeRow, false);
    const read = () => {
        const pairs = /** @type {[string, unknown][]} */ (readRows());
        if (new Map(pairs).size < pairs.length) throw new Error(`the map ${path} has a key twice`);
        return Object.fromEntries(pairs);
    };
    return { element, read };
}

/**
 * @param {Messages} messages
 * @param {string} name
 * @param {Field[]} choices
 * @param {(name: string) => string} pathOf
 * @returns {Editor}
 */
function oneofEditor(messages, name, choices, pathOf) {
    const names = choices.map((field) => option(field.name));
    const chooser = el("select", { "aria-label": pathOf(name) }, option("", "Not set"), ...names);
    const slot = el("div", "entries");
    let read = () => ({});
    chooser.addEventListener("change", () => {
        const field = choices.find((choice) => choice.name === chooser.value);
        const editor = field && valueEditor(messages, field, pathOf(field.name));
        slot.replaceChildren(editor?.element ?? "");
        read = () => (editor ? { [field.name]: editor.read() ?? ZEROES[field.type] } : {});
    });
    return { element: captioned(name, "one of", chooser, slot), read: () => read() };
}
