// Paints what stands still: the grid, the navigation mesh and the walls.
/** @import {Camera} from "./camera.js" */
/** @import {Scenery, Shape} from "./types.js" */
import { roundUpNicely } from "./format.js";
import { circleAround, traceShape } from "./shapes.js";

const LEAST_GRID_PIXELS = 48;

/** The side of a grid's square, in the game's units. @param {Camera} camera */
export function gridStep(camera) {
    return roundUpNicely(LEAST_GRID_PIXELS / camera.scale);
}

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Scenery} scenery @param {Set<string>} layers */
export function paintScenery(pen, camera, scenery, layers) {
    paintGrid(pen, camera);
    pen.lineJoin = "round";
    if (layers.has("Mesh")) {
        pen.fillStyle = "#6ea8fe14";
        pen.strokeStyle = "#6ea8fe30";
        pen.lineWidth = 1;
        for (const points of scenery.mesh) {
            if (!traceIfSeen(pen, camera, ["polygon", points])) continue;
            pen.fill();
            pen.stroke();
        }
    }
    if (layers.has("Walls")) {
        pen.fillStyle = "#2c3548";
        pen.strokeStyle = "#6a7896";
        pen.lineWidth = 2;
        // The fills go over the outlines, so that walls which touch look like one.
        for (const wall of scenery.walls) if (traceIfSeen(pen, camera, wall)) pen.stroke();
        for (const wall of scenery.walls) if (wall[0] !== "line" && traceIfSeen(pen, camera, wall)) pen.fill();
    }
}

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Shape} shape */
function traceIfSeen(pen, camera, shape) {
    const { x, y, radius } = circleAround(shape);
    if (!camera.sees(x, y, radius * camera.scale)) return false;
    pen.beginPath();
    traceShape(pen, camera, shape);
    return true;
}

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera */
function paintGrid(pen, camera) {
    const pixels = gridStep(camera) * camera.scale;
    pen.fillStyle = "#ffffff08";
    for (let x = camera.screenX(0) % pixels; x < camera.width; x += pixels)
        pen.fillRect(Math.round(x), 0, 1, camera.height);
    for (let y = camera.screenY(0) % pixels; y < camera.height; y += pixels)
        pen.fillRect(0, Math.round(y), camera.width, 1);
}
