/** @import {Scene, Thing} from "./scene.js" */
import { el, patch } from "./dom.js";
import { formatNumber } from "./format.js";
import { card, searchBox, swatch } from "./widgets.js";

const MOST_LISTED = 100;

/** The scene's things by name, for searching and for choosing one without the pointer. */
export class ThingList {
    /** @type {Scene | undefined} */
    #scene;
    #selected = "";
    #search = "";
    #count = el("span", "muted");
    #list = el("ul", "things");
    #footnote = el("p", "footnote");
    #onPick;

    /** @param {(id: string) => void} onPick */
    constructor(onPick) {
        this.#onPick = onPick;
        const box = searchBox("Search things", "", (text) => {
            this.#search = text.toLowerCase();
            if (this.#scene) this.show(this.#scene, this.#selected);
        });
        this.element = card("Things", [this.#count], box, el("div", "scroller", this.#list, this.#footnote));
        this.element.classList.add("thing-list");
        // The list is one stop for Tab, and the arrow keys move within it.
        this.#list.addEventListener("keydown", (event) => {
            if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
            event.preventDefault();
            const item = document.activeElement?.parentElement;
            const next = event.key === "ArrowDown" ? item?.nextElementSibling : item?.previousElementSibling;
            next?.querySelector("button")?.focus();
        });
    }

    /** @param {Scene} scene @param {string} selected */
    show(scene, selected) {
        this.#scene = scene;
        this.#selected = selected;
        const matches = scene.groups.flatMap(({ name, things }) => {
            if (name.toLowerCase().includes(this.#search)) return things;
            return things.filter((it) => it.id === this.#search || it.name.toLowerCase().includes(this.#search));
        });
        const listed = matches.slice(0, MOST_LISTED);
        const tabStop = listed.find((thing) => thing.id === selected) ?? listed[0];
        patch(this.#count, formatNumber(scene.things.size));
        patch(this.#list, ...listed.map((thing) => this.#item(thing, thing === tabStop)));
        const unlisted = matches.length - listed.length;
        const omitted = scene.picture?.omitted ?? 0;
        patch(
            this.#footnote,
            matches.length === 0 && (this.#search ? "Nothing matches. " : "The room is empty. "),
            unlisted > 0 && `Search to find the other ${formatNumber(unlisted)}. `,
            omitted > 0 && `The server left out ${formatNumber(omitted)} more.`,
        );
    }

    /** @param {Thing} thing @param {boolean} isTabStop */
    #item({ id, name, group, isActive, isSeen }, isTabStop) {
        const attributes = {
            class: !(isActive && isSeen) && "muted",
            "aria-current": id === this.#selected && "true",
            tabindex: isTabStop ? 0 : -1,
            onclick: () => this.#onPick(id),
        };
        const parts = [swatch(group.color), el("bdi", "clipped", name), el("span", "mono muted", id)];
        return el("li", { "data-key": id }, el("button", attributes, ...parts));
    }
}
