// The geometry of walls and colliders.
/** @import {Bounds, Camera} from "./camera.js" */
/** @import {Shape} from "./types.js" */

export const RADIANS_PER_DEGREE = Math.PI / 180;

/** @returns {Bounds} */
export function emptyBounds() {
    return { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
}

/** @param {Bounds} bounds @param {number[]} points As x, y, x, y... */
export function include(bounds, points) {
    for (let index = 0; index < points.length; index += 2) {
        const x = points[index] ?? 0;
        const y = points[index + 1] ?? 0;
        bounds.left = Math.min(bounds.left, x);
        bounds.right = Math.max(bounds.right, x);
        bounds.top = Math.min(bounds.top, y);
        bounds.bottom = Math.max(bounds.bottom, y);
    }
    return bounds;
}

/** The shape's corners. For a circle, two corners of the square around it. @param {Shape} shape */
export function cornersOf(shape) {
    if (shape[0] === "polygon" || shape[0] === "line") return shape[1];
    if (shape[0] === "circle") {
        const [, x, y, radius] = shape;
        return [x - radius, y - radius, x + radius, y + radius];
    }
    const [, x, y, width, height, degrees] = shape;
    const cos = Math.cos(degrees * RADIANS_PER_DEGREE) / 2;
    const sin = Math.sin(degrees * RADIANS_PER_DEGREE) / 2;
    /** @param {number} along @param {number} across */
    const corner = (along, across) => [x + along * cos - across * sin, y + along * sin + across * cos];
    return [...corner(-width, -height), ...corner(width, -height), ...corner(width, height), ...corner(-width, height)];
}

/** A circle that holds the shape, by which it is culled. @param {Shape} shape */
export function circleAround(shape) {
    if (shape[0] === "circle") return { x: shape[1], y: shape[2], radius: shape[3] };
    if (shape[0] === "box") return { x: shape[1], y: shape[2], radius: Math.hypot(shape[3], shape[4]) / 2 };
    const { left, top, right, bottom } = include(emptyBounds(), shape[1]);
    return { x: (left + right) / 2, y: (top + bottom) / 2, radius: Math.hypot(right - left, bottom - top) / 2 };
}

/**
 * Adds the shape to the pen's path, moved by dx and dy in the game's units.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Shape} shape
 */
export function traceShape(pen, camera, shape, dx = 0, dy = 0) {
    if (shape[0] === "circle") {
        traceCircle(pen, camera.screenX(shape[1] + dx), camera.screenY(shape[2] + dy), shape[3] * camera.scale);
        return;
    }
    const points = cornersOf(shape);
    // It ends on its first corner, since closePath takes longer the more the path already holds.
    const count = shape[0] === "line" || points.length === 0 ? points.length : points.length + 2;
    for (let index = 0; index < count; index += 2) {
        const x = camera.screenX((points[index % points.length] ?? 0) + dx);
        const y = camera.screenY((points[(index + 1) % points.length] ?? 0) + dy);
        if (index === 0) pen.moveTo(x, y);
        else pen.lineTo(x, y);
    }
}

/** In pixels. @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} radius */
export function traceCircle(pen, x, y, radius) {
    pen.moveTo(x + radius, y);
    pen.arc(x, y, Math.max(0, radius), 0, 2 * Math.PI);
}
