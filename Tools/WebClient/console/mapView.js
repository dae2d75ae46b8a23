/** @import {Bounds} from "./camera.js" */
/** @import {Child} from "./dom.js" */
/** @import {Group, Thing} from "./scene.js" */
/** @import {Picture, Scenery} from "./types.js" */
import { Camera } from "./camera.js";
import { el, patch } from "./dom.js";
import { formatNumber } from "./format.js";
import { listenForGestures, ZOOM_STEP } from "./mapGestures.js";
import { Scene } from "./scene.js";
import { gridStep, paintScenery } from "./sceneryPainter.js";
import { cornersOf, emptyBounds, include } from "./shapes.js";
import { clearCanvas, Surface } from "./surface.js";
import { paintThings } from "./thingPainter.js";
import { iconButton, swatch } from "./widgets.js";

const LAYERS = ["Walls", "Mesh", "Paths", "Colliders", "Labels"];
/** Pixels from a thing within which a click finds it. */
const PICK_RADIUS = 14;

/** A room from above, with its layers, its legend and the camera's controls. */
export class MapView {
    scene = new Scene();
    /** The id of the player whose view is shown, or "". */
    viewer = "";
    /** @type {(id: string) => void} */
    onPick = () => undefined;
    #selected = "";
    /** Who steers the camera. "fit" lasts until the user moves it. @type {"fit" | "free" | "follow"} */
    #mode = "fit";
    /** The size that the camera was last fitted to, or "" if it has to be fitted again. */
    #fittedTo = "";
    /** What the camera is fitted to, if not the whole room. @type {Bounds | undefined} */
    #framed;
    /** @type {{x: number, y: number} | undefined} */
    #pointer;
    #camera = new Camera();
    #layers = new Set(LAYERS);
    /** The scenery has a canvas of its own, which is painted again only when the camera or the scenery changes. */
    #backdrop = el("canvas", { class: "surface", "aria-hidden": "true" });
    /** @type {{scenery?: Scenery, settings?: string}} */
    #painted = {};
    #legend = el("div", { class: "legend", role: "group", "aria-label": "Kinds" });
    #ruler = el("div", "ruler");
    #notice = el("div", { class: "notice", role: "status" });
    #follow = iconButton("follow", "Follow the selected thing", () => this.follow(this.#mode !== "follow"));
    #surface;

    /** @param {AbortSignal} signal */
    constructor(signal) {
        this.#surface = new Surface(signal, (pen, now) => this.#paint(pen, now));
        this.canvas = this.#surface.canvas;
        this.canvas.tabIndex = 0;
        this.canvas.role = "application";
        this.canvas.ariaLabel = "The room from above. The arrow keys pan, plus and minus zoom, and F fits.";
        listenForGestures(this.canvas, {
            pan: (right, down) => this.#pan(right, down),
            zoom: (factor, x, y) => this.#zoom(factor, x, y),
            fit: () => this.fit(),
            click: (x, y) => this.onPick(this.#thingAt({ x, y })?.id ?? ""),
            hover: (at) => {
                this.#pointer = at;
                this.#surface.invalidate();
            },
        });
        const toggles = LAYERS.map((layer) => this.#layerToggle(layer));
        const controls = [
            iconButton("plus", "Zoom in", () => this.#zoom(ZOOM_STEP)),
            iconButton("minus", "Zoom out", () => this.#zoom(1 / ZOOM_STEP)),
            iconButton("fit", "Fit the room", () => this.fit()),
            this.#follow,
        ];
        this.element = el(
            "div",
            "map",
            this.#backdrop,
            this.canvas,
            el("div", { class: "layers", role: "group", "aria-label": "Layers" }, ...toggles),
            el("div", { class: "camera", role: "group", "aria-label": "Camera" }, ...controls),
            this.#legend,
            this.#ruler,
            this.#notice,
        );
        this.select("");
    }

    /** @param {Picture} picture @param {boolean} glides */
    show(picture, glides) {
        this.scene.update(picture, glides);
        this.#showLegend();
        this.#surface.invalidate();
    }

    /** Forgets the room, before another is shown. */
    clear() {
        this.scene = new Scene();
        this.select("");
        patch(this.#legend);
        this.fit();
    }

    /** Puts a message over the map, or takes it away. @param {Child} [message] */
    notify(message) {
        patch(this.#notice, message);
    }

    /** @param {string} id */
    select(id) {
        this.#selected = id;
        this.#follow.disabled = !id;
        this.follow(this.#mode === "follow" && id !== "");
    }

    /** Brings the selected thing onto the map, if it is outside. */
    reveal() {
        const thing = this.scene.things.get(this.#selected);
        if (!thing || this.#camera.sees(thing.x, thing.y, -20)) return;
        this.#pan((thing.x - this.#camera.x) * this.#camera.scale, (thing.y - this.#camera.y) * this.#camera.scale);
    }

    /** @param {boolean} follows */
    follow(follows) {
        if (follows) this.#setMode("follow");
        else this.#setMode(this.#mode === "fit" ? "fit" : "free");
    }

    fit() {
        this.#framed = undefined;
        this.#fittedTo = "";
        this.#setMode("fit");
    }

    /** Shows the whole room if the viewer sees that far, and otherwise what they see as they move. */
    frameViewer() {
        const view = this.scene.picture?.view;
        const room = this.scene.bounds();
        if (!view || !room || Math.max(room.right - room.left, room.bottom - room.top) < 2 * view.radius) {
            this.fit();
            return;
        }
        this.#framed = include(emptyBounds(), cornersOf(["circle", view.x, view.y, view.radius]));
        this.#fittedTo = "";
        this.#setMode("follow");
    }

    /** Where the pointer is in the game's units, while it is over the map. */
    pointedPlace() {
        return this.#pointer && this.#camera.toWorld(this.#pointer.x, this.#pointer.y);
    }

    /** @param {"fit" | "free" | "follow"} mode */
    #setMode(mode) {
        this.#mode = mode;
        this.#follow.ariaPressed = String(mode === "follow");
        this.#surface.invalidate();
    }

    /** @param {number} right @param {number} down */
    #pan(right, down) {
        this.#camera.pan(right, down);
        this.#setMode("free");
    }

    /** @param {number} factor @param {number} [x] @param {number} [y] */
    #zoom(factor, x, y) {
        this.#camera.zoom(factor, x, y);
        this.#setMode(this.#mode === "follow" ? "follow" : "free");
    }

    /** @param {{x: number, y: number}} pixel */
    #thingAt(pixel) {
        const { x, y } = this.#camera.toWorld(pixel.x, pixel.y);
        /** @type {Thing | undefined} */
        let nearest;
        let least = (PICK_RADIUS / this.#camera.scale) ** 2;
        for (const group of this.scene.groups.filter(({ isShown }) => isShown)) {
            for (const thing of group.things) {
                const squared = (thing.x - x) ** 2 + (thing.y - y) ** 2;
                if (squared < least) [nearest, least] = [thing, squared];
            }
        }
        return nearest;
    }

    /** @param {string} layer */
    #layerToggle(layer) {
        const onclick = () => {
            if (!this.#layers.delete(layer)) this.#layers.add(layer);
            toggle.ariaPressed = String(this.#layers.has(layer));
            this.#surface.invalidate();
        };
        const toggle = el(
            "button",
            { class: `chip layer-${layer.toLowerCase()}`, "aria-pressed": "true", onclick },
            layer,
        );
        return toggle;
    }

    #showLegend() {
        /** @param {Group} group */
        const entry = (group) => {
            const onclick = () => {
                group.isShown = !group.isShown;
                this.#showLegend();
                this.#surface.invalidate();
            };
            const key = `${group.rank} ${group.name}`;
            const attributes = { class: "chip", "data-key": key, "aria-pressed": String(group.isShown), onclick };
            const count = el("span", "muted", formatNumber(group.things.length));
            return el("button", attributes, swatch(group.color), group.name, count);
        };
        patch(this.#legend, ...this.scene.groups.filter((group) => group.things.length > 0).map(entry));
    }

    /** @param {CanvasRenderingContext2D} pen @param {number} now */
    #paint(pen, now) {
        if (this.scene.advance(now)) this.#surface.invalidate();
        const selected = this.scene.things.get(this.#selected);
        this.#placeCamera(selected);
        this.#paintBackdrop();
        const hovered = this.#pointer && this.#thingAt(this.#pointer);
        this.canvas.classList.toggle("pointing", hovered !== undefined);
        const viewer = this.scene.avatarOf(this.viewer);
        paintThings(pen, this.#camera, this.scene, this.#layers, { selected, hovered, viewer });
    }

    /** @param {Thing | undefined} selected */
    #placeCamera(selected) {
        const camera = this.#camera;
        camera.width = this.#surface.width;
        camera.height = this.#surface.height;
        const size = `${camera.width} ${camera.height}`;
        const needsFit = this.#fittedTo === "" || (this.#mode === "fit" && this.#fittedTo !== size);
        const bounds = needsFit && (this.#framed ?? this.scene.bounds());
        if (bounds) {
            camera.fit(bounds);
            this.#fittedTo = size;
        }
        if (this.#mode === "follow" && selected) {
            camera.x = selected.x;
            camera.y = selected.y;
        }
    }

    #paintBackdrop() {
        const camera = this.#camera;
        const { scenery } = this.scene;
        const settings = JSON.stringify([camera, [...this.#layers], devicePixelRatio]);
        if (this.#painted.scenery === scenery && this.#painted.settings === settings) return;
        this.#painted = { scenery, settings };
        paintScenery(clearCanvas(this.#backdrop, camera.width, camera.height), camera, scenery, this.#layers);
        const step = gridStep(camera);
        patch(this.#ruler, el("span", { style: `width: ${step * camera.scale}px` }, formatNumber(step)));
    }
}
