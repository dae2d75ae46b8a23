/** @import {Controls} from "./types.js" */
import { el } from "./dom.js";
import { icon } from "./icons.js";
import { RADIANS_PER_DEGREE } from "./shapes.js";

const DIRECTIONS = /** @type {const} */ (["up", "left", "down", "right"]);
const BUTTONS = ["1", "2", "3", "4", "5", "6", "7", "8"];
const BUTTONS_ON_PAD = 4;

/** By the key's place, so that the four keys stay together on any layout. @type {Record<string, string>} */
const CONTROL_OF_KEY = {
    KeyW: "up",
    KeyA: "left",
    KeyS: "down",
    KeyD: "right",
    ArrowUp: "up",
    ArrowLeft: "left",
    ArrowDown: "down",
    ArrowRight: "right",
    ...Object.fromEntries(BUTTONS.map((digit) => [`Digit${digit}`, digit])),
};

/** Reads the keyboard and a pad on the screen. */
export class Steering {
    /** @type {Set<string>} */
    #held = new Set();
    /** Pressed since the last reading, so that a tap between two readings is not lost. @type {Set<string>} */
    #tapped = new Set();
    /** @type {Map<string, HTMLElement>} */
    #pads = new Map();
    #aim = 0;
    #onChange;

    /** @param {AbortSignal} signal @param {() => void} onChange */
    constructor(signal, onChange) {
        this.#onChange = onChange;
        const arrows = DIRECTIONS.map((direction) => this.#pad(direction, `Move ${direction}`, icon(direction)));
        const buttons = BUTTONS.slice(0, BUTTONS_ON_PAD).map((digit) => this.#pad(digit, `Button ${digit}`, digit));
        const attributes = { class: "steering", role: "group", "aria-label": "Steering" };
        this.element = el("div", attributes, el("div", "arrows", ...arrows), el("div", "buttons", ...buttons));

        // It listens first, since the map would pan on the arrow keys.
        addEventListener("keydown", (event) => this.#onKeyDown(event), { signal, capture: true });
        addEventListener("keyup", (event) => this.#set(CONTROL_OF_KEY[event.code], false), { signal });
        addEventListener("blur", () => this.#held.forEach((control) => this.#set(control, false)), { signal });
    }

    /**
     * @param {{x: number, y: number}} [toTarget] From the avatar to the pointer. Without it, one aims where one walks.
     * @returns {Controls}
     */
    read(toTarget) {
        const valueOf = (/** @type {string} */ control) => Number(this.#held.has(control) || this.#tapped.has(control));
        const x = valueOf("right") - valueOf("left");
        const y = valueOf("down") - valueOf("up");
        const buttons = BUTTONS.reduce((mask, digit, bit) => mask | (valueOf(digit) << bit), 0);
        this.#tapped.clear();
        const facing = toTarget ?? { x, y };
        if (facing.x !== 0 || facing.y !== 0) this.#aim = Math.atan2(facing.y, facing.x) / RADIANS_PER_DEGREE;
        const length = Math.hypot(x, y) || 1;
        return { move_x: x / length, move_y: y / length, aim: this.#aim, buttons };
    }

    /** @param {KeyboardEvent} event */
    #onKeyDown(event) {
        const control = CONTROL_OF_KEY[event.code];
        const isTyping = event.target instanceof Element && event.target.closest("input, select, textarea, dialog");
        if (!control || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        event.stopPropagation();
        this.#set(control, true);
    }

    /** @param {string} control @param {string} label @param {Node | string} face */
    #pad(control, label, face) {
        const pad = el("button", { class: `button square pad-${control}`, title: label, "aria-label": label }, face);
        pad.addEventListener("pointerdown", (event) => {
            pad.setPointerCapture(event.pointerId);
            this.#set(control, true);
        });
        pad.addEventListener("lostpointercapture", () => this.#set(control, false));
        pad.addEventListener("click", (event) => {
            const isFromKeyboard = event.detail === 0;
            if (isFromKeyboard) this.#tapped.add(control);
        });
        this.#pads.set(control, pad);
        return pad;
    }

    /** @param {string | undefined} control @param {boolean} isHeld */
    #set(control, isHeld) {
        if (!control || this.#held.has(control) === isHeld) return;
        if (isHeld) {
            this.#held.add(control);
            this.#tapped.add(control);
        } else {
            this.#held.delete(control);
        }
        this.#pads.get(control)?.classList.toggle("held", isHeld);
        this.#onChange();
    }
}
