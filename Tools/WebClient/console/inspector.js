/** @import {Scene} from "./scene.js" */
/** @import {ThingDetails} from "./types.js" */
import { el, patch } from "./dom.js";
import { valueTree } from "./valueTree.js";
import { badge, card, emptyState, swatch } from "./widgets.js";

const MOST_CHILDREN = 50;
const ENGINE_PREFIX = "tickroom.";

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
            thing && ![name, title].includes(thing.group.name) && badge(thing.group.name),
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
        const sections = [...components].sort((a, b) => rankOf(a.name) - rankOf(b.name)).map(componentSection);
        patch(this.#body, el("div", { "data-key": id }, identity, ...sections));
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

/** Where the thing is comes first, then what the game gave it, and then the engine's parts. @param {string} name */
function rankOf(name) {
    if (name === `${ENGINE_PREFIX}Transform`) return 0;
    return name.startsWith(ENGINE_PREFIX) ? 2 : 1;
}

/** @param {ThingDetails["components"][number]} component */
function componentSection({ name, kind, enabled, values }) {
    const isBuiltIn = name.startsWith(ENGINE_PREFIX);
    const title = el("span", { class: "name", title: name }, isBuiltIn ? name.slice(ENGINE_PREFIX.length) : name);
    const marks = [
        isBuiltIn && badge("engine"),
        kind === "script" && badge("script"),
        !enabled && badge("disabled", "warn"),
    ];
    const attributes = { class: "component", "data-key": name, "aria-label": name };
    if (values === null || (typeof values === "object" && Object.keys(values).length === 0)) {
        const why = values === null && "Its type is not registered, so the server cannot read it.";
        const note = el("span", { class: "note", title: why }, values === null ? "not registered" : "no values");
        return el("div", { ...attributes, role: "group" }, el("p", "summary", title, ...marks, note));
    }
    const summary = el("summary", "summary", title, ...marks);
    return el("details", { ...attributes, open: true }, summary, valueTree(values));
}
