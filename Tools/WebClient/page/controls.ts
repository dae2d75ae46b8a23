import type { Vec2 } from "../library/index.js";

/** The keyboard and the mouse. Keys go by their place, so they work under any layout or input method. */
export class Controls {
    pointer: Vec2 = { x: 0, y: 0 };
    private readonly down = new Set<string>();
    private readonly tapped = new Set<string>();
    private isDashWanted = false;

    constructor(canvas: HTMLElement, isOnWidget: (point: Vec2) => boolean, zoomBy: (factor: number) => void) {
        const press = (code: string): void => {
            this.down.add(code);
            this.tapped.add(code);
        };
        addEventListener("keydown", ({ code, target }) => target instanceof HTMLInputElement || press(code));
        addEventListener("keyup", ({ code }) => this.down.delete(code));
        addEventListener("mousemove", ({ x, y }) => (this.pointer = { x, y }));
        addEventListener("mouseup", ({ button }) => this.down.delete(`Mouse${button}`));
        addEventListener("blur", () => this.down.clear());
        canvas.addEventListener("mousedown", (event) => isOnWidget(event) || press(`Mouse${event.button}`));
        canvas.addEventListener("contextmenu", (event) => event.preventDefault());
        canvas.addEventListener("wheel", ({ deltaY }) => zoomBy(2 ** (-Math.sign(deltaY) / 5)), { passive: true });
    }

    /** Once in each frame. What went down and up since the last still counts. */
    read(): { move: Vec2; buttons: number } {
        const any = (...codes: string[]): number =>
            Number(codes.some((code) => this.down.has(code) || this.tapped.has(code)));
        const move = {
            x: any("KeyD", "ArrowRight") - any("KeyA", "ArrowLeft"),
            y: any("KeyS", "ArrowDown") - any("KeyW", "ArrowUp"),
        };
        const buttons = any("Mouse0", "Space") | (any("Mouse2", "KeyE") << 1);
        if (any("ShiftLeft", "ShiftRight")) this.isDashWanted = true;
        this.tapped.clear();
        return { move, buttons };
    }

    /** Once for each input. A key that was down in any frame since the last one counts. */
    takeDash(): boolean {
        const isWanted = this.isDashWanted;
        this.isDashWanted = false;
        return isWanted;
    }
}
