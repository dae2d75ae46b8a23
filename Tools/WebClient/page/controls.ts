import type { Vec2 } from "../library/index.js";
import { TouchControls } from "./touchControls.js";

export type Action = "fireball" | "beam" | "dash";

// Keys go by their place, so they work under any layout or input method. An action's own name is its on-screen button.
const CODES = {
    left: ["KeyA", "ArrowLeft"],
    right: ["KeyD", "ArrowRight"],
    up: ["KeyW", "ArrowUp"],
    down: ["KeyS", "ArrowDown"],
    fireball: ["Mouse0", "Space", "fireball"],
    beam: ["Mouse2", "KeyE", "beam"],
    dash: ["ShiftLeft", "ShiftRight", "dash"],
};

const isMoving = ({ x, y }: Vec2): boolean => x !== 0 || y !== 0;

/** The keyboard, the mouse and the touch screen. */
export class Controls {
    /** A point of the screen for a mouse or a tap, and a direction for a finger that walks. */
    private target: { point: Vec2 } | { direction: Vec2 } = { direction: { x: 1, y: 0 } };
    private readonly touch: TouchControls;
    private readonly down = new Set<string>();
    private readonly tapped = new Set<string>();
    private isDashWanted = false;
    /** A tap's aim holds until an input has carried it, though another finger may be walking. */
    private tapAimsUntilMs = 0;

    constructor(canvas: HTMLElement, isOnWidget: (point: Vec2) => boolean, zoomBy: (factor: number) => void) {
        this.touch = new TouchControls(canvas, isOnWidget, (point) => {
            this.target = { point };
            this.tapAimsUntilMs = Infinity;
            this.tapped.add("fireball");
        });
        addEventListener("keydown", ({ code, target }) => target instanceof HTMLInputElement || this.press(code));
        addEventListener("keyup", ({ code }) => this.release(code));
        addEventListener("pointermove", ({ pointerType, x, y }) => {
            if (pointerType === "mouse") this.target = { point: { x, y } };
        });
        addEventListener("mouseup", ({ button }) => this.release(`Mouse${button}`));
        canvas.addEventListener("mousedown", (event) => isOnWidget(event) || this.press(`Mouse${event.button}`));
        // Or else the browser would follow each tap with the events of a mouse.
        canvas.addEventListener("touchend", (event) => {
            if (event.cancelable) event.preventDefault();
            if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
        });
        canvas.addEventListener("contextmenu", (event) => event.preventDefault());
        canvas.addEventListener("wheel", ({ deltaY }) => zoomBy(2 ** (-Math.sign(deltaY) / 5)), { passive: true });
    }

    press(code: string): void {
        this.down.add(code);
        this.tapped.add(code);
    }

    release(code: string): void {
        this.down.delete(code);
    }

    /** For when the page can no longer hear a key or a finger come up. */
    letGo(): void {
        this.down.clear();
        this.tapped.clear();
        this.touch.letGo();
        this.isDashWanted = false;
    }

    /** Once in each frame, with the hero's place on the screen. What went down and up since the last still counts. */
    read(hero: Vec2, nowMs: number, tickMs: number): { move: Vec2; aimDegrees: number; buttons: number } {
        const isOn = (control: keyof typeof CODES): number =>
            Number(CODES[control].some((code) => this.down.has(code) || this.tapped.has(code)));
        const keys = { x: isOn("right") - isOn("left"), y: isOn("down") - isOn("up") };
        const buttons = isOn("fireball") | (isOn("beam") << 1);
        if (isOn("dash")) this.isDashWanted = true;
        this.tapped.clear();

        if (nowMs > this.tapAimsUntilMs && isMoving(this.touch.move)) this.target = { direction: this.touch.move };
        this.tapAimsUntilMs = Math.min(this.tapAimsUntilMs, nowMs + 3 * tickMs);
        const { target } = this;
        const aim = "point" in target ? { x: target.point.x - hero.x, y: target.point.y - hero.y } : target.direction;
        const move = isMoving(keys) ? keys : this.touch.move;
        return { move, aimDegrees: (Math.atan2(aim.y, aim.x) * 180) / Math.PI, buttons };
    }

    /** Once for each input. A key that was down in any frame since the last one counts. */
    takeDash(): boolean {
        const isWanted = this.isDashWanted;
        this.isDashWanted = false;
        return isWanted;
    }
}
