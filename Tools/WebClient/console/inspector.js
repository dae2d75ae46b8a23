/** @import {Scene} from "./scene.js" */
/** @import {ThingDetails} from "./types.js" */
import { el, patch } from "./dom.js";
import { valueTree } from "./valueTree.js";
import { badge, card, emptyState, swatch } from "./widgets.js";

const MOST_CHILDREN = 50;

/** One thing's components and their values. */
export class Inspector {
    #body = el("div", "scroller");
    element = card("Inspector", [], this.#body);
    #onPick;

    /** @param {(id: string) => void} onPick Called for a link to a parent or a child. */
    constructor(onPick) {
        this.#onPick = onPick;
        this.element.classList.add("inspector");
        this.showNothing();
    }

    showNothing() {
        patch(this.#body, emptyState("Nothing is selected", "Click a thing on the map or in the list to read it."));
    }

    /** @param {string} id */
    showAbsent(id) {
        patch(this.#body, emptyState(`${id} is not here`, "The thing does not exist at this tick."));
    }

    /** @param {ThingDetails} details @param {Scene} scene */
    show({ id, name, tag, active, parent, children, components }, scene) {
        const thing = scene.things.get(id);
        const title = thing?.name ?? name;
        const facts = el(
            "p",
            "row wraps",
            el("span", "mono muted", id),
            name && name !== title && badge(name),
            thing && thing.group.name !== name && badge(thing.group.name),
            tag && badge(`tag ${tag}`),
            !active && badge("inactive", "warn"),
        );
        const identity = el(
            "div",
            "identity",
            el("h3", "row", thing && swatch(thing.group.color), el("bdi", {}, title)),
            facts,
            parent !== null && this.#relatives("Parent", [parent], scene),
            children.length > 0 && this.#relatives("Children", children, scene),
        );
        patch(this.#body, el("div", { "data-key": id }, identity, ...components.map(componentSection)));
    }

    /** @param {string} label @param {string[]} ids @param {Scene} scene */
    #relatives(label, ids, scene) {
        const links = ids.slice(0, MOST_CHILDREN).map((id) => {
            const attributes = { class: "link", "data-key": id, onclick: () => this.#onPick(id) };
            return el("button", attributes, scene.things.get(id)?.name ?? id);
        });
        const rest = ids.length > links.length && `and ${ids.length - links.length} more`;
        return el("p", { class: "row wraps muted", "data-key": label }, label, ...links, rest);
    }
}

/** @param {ThingDetails["components"][number]} component */
function componentSection({ name, kind, enabled, values }) {
    const marks = [kind === "script" && badge("script"), !enabled && badge("disabled", "warn")];
    const attributes = { class: "component", "data-key": name, "aria-label": name };
    if (values === null || (typeof values === "object" && Object.keys(values).length === 0)) {
        const why = values === null && "Its type is not registered, so the server cannot read it.";
        const note = el("span", { class: "note", title: why }, values === null ? "not registered" : "no values");
        return el(
            "div",
            { ...attributes, role: "group" },
            el("p", "summary", el("span", "name", name), ...marks, note),
        );
    }
    const summary = el("summary", "summary", el("span", "name", name), ...marks);
    return el("details", { ...attributes, open: true }, summary, valueTree(values));
}
