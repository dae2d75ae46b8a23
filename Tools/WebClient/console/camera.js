/** @typedef {{left: number, top: number, right: number, bottom: number}} Bounds */

/** Pixels around fitted content, which keep it clear of the controls that float over the map. */
const FIT_MARGIN = { across: 28, down: 56 };
/** Pixels to a unit. The range is wide, since a game may measure in millimetres or in kilometres. */
const SCALES = { least: 1e-5, most: 1e4 };

/** Maps the game's units to the pixels of the map. In both, y points down. */
export class Camera {
    /** The point at the middle of the map. */
    x = 0;
    y = 0;
    scale = 1;
    width = 0;
    height = 0;

    /** @param {number} x */
    screenX(x) {
        return (x - this.x) * this.scale + this.width / 2;
    }

    /** @param {number} y */
    screenY(y) {
        return (y - this.y) * this.scale + this.height / 2;
    }

    /** @param {number} screenX @param {number} screenY */
    toWorld(screenX, screenY) {
        return {
            x: this.x + (screenX - this.width / 2) / this.scale,
            y: this.y + (screenY - this.height / 2) / this.scale,
        };
    }

    /**
     * Whether a point is on the map, or within so many pixels of it.
     * @param {number} x
     * @param {number} y
     * @param {number} margin
     */
    sees(x, y, margin) {
        return (
            Math.abs(x - this.x) * this.scale < this.width / 2 + margin &&
            Math.abs(y - this.y) * this.scale < this.height / 2 + margin
        );
    }

    /** In pixels. @param {number} right @param {number} down */
    pan(right, down) {
        this.x += right / this.scale;
        this.y += down / this.scale;
    }

    /** What is at the given pixel stays there. @param {number} factor */
    zoom(factor, screenX = this.width / 2, screenY = this.height / 2) {
        const before = this.toWorld(screenX, screenY);
        this.#setScale(this.scale * factor);
        const after = this.toWorld(screenX, screenY);
        this.x += before.x - after.x;
        this.y += before.y - after.y;
    }

    /** @param {Bounds} bounds */
    fit({ left, top, right, bottom }) {
        this.x = (left + right) / 2;
        this.y = (top + bottom) / 2;
        const across = Math.max(1, this.width - 2 * FIT_MARGIN.across) / (right - left);
        const down = Math.max(1, this.height - 2 * FIT_MARGIN.down) / (bottom - top);
        const scale = Math.min(across, down);
        // A single point has no size to go by.
        this.#setScale(Number.isFinite(scale) ? scale : 0.5);
    }

    /** @param {number} scale */
    #setScale(scale) {
        this.scale = Math.min(SCALES.most, Math.max(SCALES.least, scale));
    }
}
