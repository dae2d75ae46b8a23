// Paints what moves. The more things are on the map, the plainer each is drawn, so that a frame stays cheap.
/** @import {Camera} from "./camera.js" */
/** @import {Scene, Thing} from "./scene.js" */
import { UNNAMED } from "./scene.js";
import { RADIANS_PER_DEGREE, traceCircle, traceShape } from "./shapes.js";
import { COLORS, SMALL_FONT } from "./theme.js";

/** With more things than this on the map, they are plain squares. */
const MOST_ROUND_MARKERS = 600;
/** With more than this, only avatars are labelled. */
const MOST_LABELLED_THINGS = 150;
const MOST_LABELS = 80;
const LONGEST_LABEL = 24;
/** Shapes in one path. A path for each costs many calls, and one for all is slow to rasterise. */
const BATCH = 64;
const MARKER_RADIUS = 4;
const FADED = 0.28;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {Set<string>} layers
 * @param {{selected?: Thing, hovered?: Thing, viewer?: Thing}} marked
 */
export function paintThings(pen, camera, scene, layers, { selected, hovered, viewer }) {
    const groups = scene.groups
        .filter((group) => group.isShown)
        .map(({ color, things }) => ({ color, things: things.filter((it) => camera.sees(it.x, it.y, 8)) }));
    const count = groups.reduce((sum, group) => sum + group.things.length, 0);
    const isCrowded = count > MOST_ROUND_MARKERS;

    paintView(pen, camera, scene, viewer);
    if (layers.has("Colliders")) paintColliders(pen, camera, scene, isCrowded);
    if (layers.has("Paths")) paintPaths(pen, camera, scene, selected, isCrowded);
    for (const { color, things } of [...groups].reverse()) {
        pen.fillStyle = color;
        for (const thing of things) {
            pen.globalAlpha = thing.isSeen && thing.isActive ? 1 : FADED;
            paintMarker(pen, camera, thing, isCrowded);
        }
    }
    pen.globalAlpha = 1;
    if (hovered) paintRing(pen, camera, hovered, COLORS.muted);
    if (selected) paintRing(pen, camera, selected, COLORS.text);

    const labelled = [selected, hovered].filter((thing) => thing !== undefined);
    if (layers.has("Labels")) {
        const isWorthLabel = (/** @type {Thing} */ thing) =>
            thing.isAvatar || (count <= MOST_LABELLED_THINGS && !thing.isStatic && thing.name !== UNNAMED);
        for (const { things } of groups) labelled.push(...things.filter(isWorthLabel).slice(0, MOST_LABELS));
    }
    paintLabels(pen, camera, labelled, [selected, hovered]);
}

/**
 * @template Item
 * @param {CanvasRenderingContext2D} pen
 * @param {Item[]} items
 * @param {(item: Item) => void} trace
 */
function strokeInBatches(pen, items, trace) {
    for (let start = 0; start < items.length; start += BATCH) {
        pen.beginPath();
        items.slice(start, start + BATCH).forEach(trace);
        pen.stroke();
    }
}

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Scene} scene @param {Thing} [viewer] */
function paintView(pen, camera, scene, viewer) {
    const view = scene.picture?.view;
    if (!view) return;
    const x = view.x + (viewer ? viewer.x - viewer.toX : 0);
    const y = view.y + (viewer ? viewer.y - viewer.toY : 0);
    // A view of the whole room may have a radius too large to draw.
    const radius = Math.min(view.radius * camera.scale, 1e5);
    pen.beginPath();
    traceCircle(pen, camera.screenX(x), camera.screenY(y), radius);
    pen.fillStyle = `${COLORS.teal}0d`;
    pen.strokeStyle = `${COLORS.teal}90`;
    pen.lineWidth = 1;
    pen.fill();
    pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Scene} scene @param {boolean} isCrowded */
function paintColliders(pen, camera, scene, isCrowded) {
    // A smaller one would hardly show from behind its marker.
    const leastRadius = isCrowded ? 6 : MARKER_RADIUS;
    const visible = scene.colliders.filter(({ thing, around }) => {
        const radius = around.radius * camera.scale;
        return thing.group.isShown && radius > leastRadius && camera.sees(around.x, around.y, radius + 20);
    });
    /** @param {Scene["colliders"][number]} collider */
    const trace = ({ thing, shape }) => traceShape(pen, camera, shape, thing.x - thing.toX, thing.y - thing.toY);
    const solids = visible.filter((collider) => !collider.isTrigger);
    const triggers = visible.filter((collider) => collider.isTrigger);
    pen.lineWidth = 1;
    pen.strokeStyle = `${COLORS.green}a0`;
    strokeInBatches(pen, solids, trace);
    pen.strokeStyle = `${COLORS.yellow}90`;
    if (!isCrowded) pen.setLineDash([4, 3]);
    strokeInBatches(pen, triggers, trace);
    pen.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {Thing | undefined} selected
 * @param {boolean} isCrowded
 */
function paintPaths(pen, camera, scene, selected, isCrowded) {
    /** @param {Scene["paths"][number]} path */
    const trace = ({ thing, points }) => {
        let [x, y] = [camera.screenX(thing.x), camera.screenY(thing.y)];
        pen.moveTo(x, y);
        for (let index = 0; index < points.length; index += 2) {
            x = camera.screenX(points[index] ?? 0);
            y = camera.screenY(points[index + 1] ?? 0);
            pen.lineTo(x, y);
        }
        if (!isCrowded) traceCircle(pen, x, y, 2);
    };
    const visible = scene.paths.filter(
        ({ thing }) => thing.group.isShown && (!isCrowded || camera.sees(thing.x, thing.y, 100)),
    );
    pen.lineJoin = "round";
    pen.lineWidth = isCrowded ? 1 : 1.25;
    pen.strokeStyle = `${COLORS.orange}${isCrowded ? "50" : "b0"}`;
    strokeInBatches(pen, visible, trace);
    pen.lineWidth = 2;
    pen.strokeStyle = COLORS.text;
    const chosen = scene.paths.filter(({ thing }) => thing === selected);
    strokeInBatches(pen, chosen, trace);
}

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Thing} thing @param {boolean} isCrowded */
function paintMarker(pen, camera, thing, isCrowded) {
    const x = camera.screenX(thing.x);
    const y = camera.screenY(thing.y);
    if (thing.isStatic || isCrowded) {
        const side = thing.isAvatar ? 6 : 3;
        pen.fillRect(x - side / 2, y - side / 2, side, side);
        return;
    }
    // A drop, whose point shows where the thing faces.
    const radius = thing.isAvatar ? MARKER_RADIUS + 1.5 : MARKER_RADIUS;
    const facing = thing.degrees * RADIANS_PER_DEGREE;
    pen.beginPath();
    pen.arc(x, y, radius, facing + 0.95, facing - 0.95);
    pen.lineTo(x + Math.cos(facing) * radius * 1.75, y + Math.sin(facing) * radius * 1.75);
    pen.fill();
}

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Thing} thing @param {string} color */
function paintRing(pen, camera, thing, color) {
    pen.beginPath();
    traceCircle(pen, camera.screenX(thing.x), camera.screenY(thing.y), 11);
    pen.strokeStyle = color;
    pen.lineWidth = 1.5;
    pen.stroke();
}

/**
 * A label that would cover an earlier one, or a labelled thing, is left out.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Thing[]} things
 * @param {(Thing | undefined)[]} marked The selected thing and the hovered one.
 */
function paintLabels(pen, camera, things, marked) {
    const [selected] = marked;
    /** @type {{x: number, y: number, width: number}[]} */
    const placed = [];
    pen.font = SMALL_FONT;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    for (const thing of things) {
        if (placed.length === MOST_LABELS) break;
        const text = thing.name.length > LONGEST_LABEL ? `${thing.name.slice(0, LONGEST_LABEL)}…` : thing.name;
        const x = camera.screenX(thing.x);
        const y = camera.screenY(thing.y) - (thing === selected ? 22 : 17);
        const width = pen.measureText(text).width + 8;
        if (placed.some((it) => Math.abs(it.y - y) < 16 && Math.abs(it.x - x) < (it.width + width) / 2)) continue;
        const covers = (/** @type {Thing} */ other) =>
            Math.abs(camera.screenY(other.y) - y) < 11 && Math.abs(camera.screenX(other.x) - x) < width / 2 + 3;
        const toSpare = thing.isAvatar ? marked.filter((other) => other !== undefined) : things;
        if (!marked.includes(thing) && toSpare.some(covers)) continue;
        placed.push({ x, y, width });
        pen.fillStyle = thing === selected ? COLORS.text : `${COLORS.ground}a0`;
        pen.beginPath();
        pen.roundRect(x - width / 2, y - 8, width, 15, 4);
        pen.fill();
        if (thing === selected) pen.fillStyle = COLORS.ground;
        else pen.fillStyle = thing.isAvatar ? COLORS.text : COLORS.muted;
        pen.fillText(text, x, y);
    }
}
