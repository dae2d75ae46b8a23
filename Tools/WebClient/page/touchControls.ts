import type { Vec2 } from "../library/index.js";
import { element } from "./dom.js";

// In the screen's pixels. A finger that stays within the first is tapping, and at the second it walks at full speed.
const TAP_SLACK = 10;
const STICK_RADIUS = 44;

/** A finger that drags is a joystick, wherever it came down. One that only taps fires at that point. */
export class TouchControls {
    move: Vec2 = { x: 0, y: 0 };
    private readonly starts = new Map<number, Vec2>();
    private stickFinger?: number;
    private readonly stick = element("stick");

    constructor(canvas: HTMLElement, isOnWidget: (point: Vec2) => boolean, onTap: (point: Vec2) => void) {
        canvas.addEventListener("pointerdown", ({ pointerType, pointerId, x, y }) => {
            if (pointerType !== "mouse" && !isOnWidget({ x, y })) this.starts.set(pointerId, { x, y });
        });
        addEventListener("pointermove", (event) => this.drag(event));
        addEventListener("pointerup", ({ pointerId, x, y }) => {
            if (this.starts.has(pointerId) && pointerId !== this.stickFinger) onTap({ x, y });
            this.lift(pointerId);
        });
        addEventListener("pointercancel", ({ pointerId }) => this.lift(pointerId));
    }

    letGo(): void {
        for (const finger of this.starts.keys()) this.lift(finger);
    }

    private drag({ pointerId, x, y }: PointerEvent): void {
        const start = this.starts.get(pointerId);
        if (!start) return;
        const distance = Math.hypot(x - start.x, y - start.y);
        if (distance > TAP_SLACK) this.stickFinger ??= pointerId;
        if (pointerId !== this.stickFinger) return;
        const reach = Math.max(distance, STICK_RADIUS);
        this.move = { x: (x - start.x) / reach, y: (y - start.y) / reach };
        this.stick.hidden = false;
        Object.assign(this.stick.style, { left: `${start.x}px`, top: `${start.y}px` });
        element("knob").style.translate = `${this.move.x * STICK_RADIUS}px ${this.move.y * STICK_RADIUS}px`;
    }

    private lift(finger: number): void {
        this.starts.delete(finger);
        if (finger !== this.stickFinger) return;
        this.stickFinger = undefined;
        this.move = { x: 0, y: 0 };
        this.stick.hidden = true;
    }
}
