/** @import {Api} from "./api.js" */
/** @import {Context, Picture} from "./types.js" */
import { remember } from "./address.js";
import { apiPath, isNotFound } from "./api.js";
import { el, patch } from "./dom.js";
import { Inspector } from "./inspector.js";
import { MapView } from "./mapView.js";
import { fetchPicture } from "./pictures.js";
import { ThingList } from "./thingList.js";
import { parseExactly } from "./valueTree.js";
import { option } from "./widgets.js";

/** The map, the list of things and the inspector, which a live room and a replay share. Its owner does the polling. */
export class Stage {
    #selected = "";
    #viewers = el("select", {}, option("", "The server"));
    viewerChooser = el("label", "row muted", "Seen by", this.#viewers);
    #list = new ThingList((id) => this.#pickByName(id));
    #inspector = new Inspector((id) => this.#pickByName(id));
    /** @type {Api} */
    #api;
    #source;
    #signal;
    #onChoice;

    /**
     * @param {Context} context
     * @param {string[]} source As in ["rooms", id] or ["replays", name].
     * @param {() => void} onChoice Called when the user has chosen a thing or a player, which needs a new request.
     */
    constructor({ api, query, signal }, source, onChoice) {
        this.#api = api;
        this.#source = source;
        this.#signal = signal;
        this.#onChoice = onChoice;
        this.map = new MapView(signal);
        this.map.viewer = query.get("player") ?? "";
        this.map.onPick = (id) => this.#pick(id);
        this.#selected = query.get("thing") ?? "";
        this.map.select(this.#selected);
        this.#viewers.addEventListener("change", () => {
            this.map.viewer = this.#viewers.value;
            remember("player", this.map.viewer);
            onChoice();
        });
        this.element = el("div", "stage", this.#list.element, this.map.element, this.#inspector.element);
    }

    /** @param {number} [tick] */
    fetchPicture(tick) {
        return fetchPicture(this.#api, this.#source, this.map, tick);
    }

    /** @param {Picture} picture @param {boolean} glides */
    show(picture, glides) {
        const { viewer } = this.map;
        this.map.show(picture, glides);
        this.#list.show(this.map.scene, this.#selected);
        const isAway = viewer !== "" && !picture.players.some(({ id }) => id === viewer);
        patch(
            this.#viewers,
            option("", "The server"),
            isAway && option(viewer, "A player who is not here"),
            ...picture.players.map(({ id, name }) => option(id, name)),
        );
        if (this.#viewers.value !== viewer) this.#viewers.value = viewer;
    }

    /** Reads the selected thing, if there is one. @param {number} [tick] */
    async inspect(tick) {
        const id = this.#selected;
        if (!id || this.#signal.aborted) return;
        // Past the limit of a picture, a thing may exist without being in it.
        if (!this.map.scene.things.has(id) && this.map.scene.picture?.omitted === 0) {
            this.#inspector.showAbsent(id);
            return;
        }
        try {
            const text = await this.#api.getText(apiPath([...this.#source, "things", id], { tick }));
            if (id === this.#selected) this.#inspector.show(parseExactly(text), this.map.scene);
        } catch (error) {
            if (!isNotFound(error)) throw error;
            if (id === this.#selected) this.#inspector.showAbsent(id);
        }
    }

    /** @param {string} id */
    #pick(id) {
        this.#selected = id;
        remember("thing", id);
        this.map.select(id);
        this.#list.show(this.map.scene, id);
        if (id) this.#onChoice();
        else this.#inspector.showNothing();
    }

    /** @param {string} id */
    #pickByName(id) {
        this.#pick(id);
        this.map.reveal();
    }
}
