// Turns the server's walls back into shapes. It sends boxes and circles, and a polygon or a line as its edges in order.
import type { Vec2, Wall } from "../library/index.js";

export interface Bounds {
    minX: number;
    minY: number;
    maxX: number;
    maxY: number;
}

export type WallShape = { layer: number; bounds: Bounds } & (
    { kind: "circle"; centre: Vec2; radius: number } | { kind: "box" | "loop" | "line"; points: Vec2[] }
);

export function boundsOf(points: readonly Vec2[]): Bounds {
    const bounds = { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };
    for (const { x, y } of points) {
        bounds.minX = Math.min(bounds.minX, x);
        bounds.minY = Math.min(bounds.minY, y);
        bounds.maxX = Math.max(bounds.maxX, x);
        bounds.maxY = Math.max(bounds.maxY, y);
    }
    return bounds;
}

export const overlap = (a: Bounds, b: Bounds): boolean =>
    a.minX <= b.maxX && b.minX <= a.maxX && a.minY <= b.maxY && b.minY <= a.maxY;

/** A point of a box, where -1 and 1 are its sides. */
function pointOf({ x, y, halfX, halfY, headingX, headingY }: Wall, along: number, across: number): Vec2 {
    return {
        x: x + along * halfX * headingX - across * halfY * headingY,
        y: y + along * halfX * headingY + across * halfY * headingX,
    };
}

export const cornersOf = (box: Wall): Vec2[] => [
    pointOf(box, 1, 1),
    pointOf(box, -1, 1),
    pointOf(box, -1, -1),
    pointOf(box, 1, -1),
];

// The ends are computed from 32-bit floats, whose error grows with the edge's length and its distance from the origin.
function meet(a: Vec2 | undefined, b: Vec2, edge: Wall): boolean {
    const tolerance = 1e-3 * edge.halfX + 1e-5 * Math.hypot(edge.x, edge.y);
    return a !== undefined && Math.hypot(a.x - b.x, a.y - b.y) <= tolerance;
}

function solidShapeOf(wall: Wall): WallShape {
    const { layer, halfX: radius } = wall;
    const points = cornersOf(wall);
    if (wall.isBox) return { kind: "box", layer, points, bounds: boundsOf(points) };
    const bounds = { minX: wall.x - radius, minY: wall.y - radius, maxX: wall.x + radius, maxY: wall.y + radius };
    return { kind: "circle", layer, centre: wall, radius, bounds };
}

export function shapesOf(walls: readonly Wall[]): WallShape[] {
    const solids: WallShape[] = [];
    const chains: { kind: "loop" | "line"; layer: number; points: Vec2[] }[] = [];
    for (const wall of walls) {
        if (!wall.isBox || wall.halfY > 0) {
            solids.push(solidShapeOf(wall));
            continue;
        }
        const [from, to] = [pointOf(wall, -1, 0), pointOf(wall, 1, 0)];
        const last = chains.at(-1);
        if (last?.kind === "line" && last.layer === wall.layer && meet(last.points.at(-1), from, wall)) {
            last.points.push(to);
            if (meet(last.points[0], to, wall)) last.kind = "loop";
        } else {
            chains.push({ kind: "line", layer: wall.layer, points: [from, to] });
        }
    }
    return [...solids, ...chains.map((chain) => ({ ...chain, bounds: boundsOf(chain.points) }))];
}
