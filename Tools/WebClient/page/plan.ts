import type { GroundShapes, Spot, Vec2, Wall } from "../library/index.js";
import { boundsOf, overlap, shapesOf, type Bounds, type WallShape } from "./wallShapes.js";

type Pen = CanvasRenderingContext2D;
type Floor = GroundShapes["floors"][number];

const FLOOR = "#2f3b52";
const BESIDE_THE_LEVEL = "#1b2030";
const GRID = "#ffffff16";
const LEDGE = "#e8f1ff";
/** A fill and an edge, by the wall's collision layer. */
const WALL_COLOURS = [
    ["#7d87ab", "#c3cbe8"],
    ["#3f86c4", "#a5d8f7"],
    ["#b07a52", "#ecc49c"],
    ["#5c9c74", "#b0e6c0"],
] as const;

// These are in the view's units.
const GRID_SPACING = 160;
const EDGE_WIDTH = 4;
const LINE_WIDTH = 9;
/** A floor that lies this far above the player is a storey overhead, and is drawn see-through. */
export const HEADROOM = 150;
// The floors' colours span at least this, so that a flat level's small bumps do not look like storeys.
const LEAST_RELIEF = 300;

function trace(pen: Pen, points: readonly Vec2[]): void {
    for (const { x, y } of points) pen.lineTo(x, y);
}

function encloses(loop: readonly Vec2[], { x, y }: Vec2): boolean {
    const crossings = loop.filter((to, index) => {
        const from = loop.at(index - 1) as Vec2;
        return from.y > y !== to.y > y && x < from.x + ((y - from.y) / (to.y - from.y)) * (to.x - from.x);
    });
    return crossings.length % 2 === 1;
}

const byHeight = (a: Spot, b: Spot): number => a.height - b.height;

/** A plain picture of a room, from what the server sends: a floor with a grid, the ground of a 3D level, and walls. */
export class Plan {
    private readonly walls: WallShape[];
    /** The lowest first, and so are the corners of each. */
    private readonly floors: { corners: Floor; bounds: Bounds }[];
    private readonly lowest: number;
    private readonly highest: number;

    constructor(
        walls: readonly Wall[],
        private readonly ground?: GroundShapes,
    ) {
        this.walls = shapesOf(walls);
        this.floors = (ground?.floors ?? [])
            .map(([a, b, c]) => ({
                corners: ([a, b, c] as [Spot, Spot, Spot]).sort(byHeight),
                bounds: boundsOf([a, b, c]),
            }))
            .sort((a, b) => byHeight(a.corners[0], b.corners[0]));
        this.lowest = this.floors[0]?.corners[0].height ?? 0;
        this.highest = this.floors.reduce((most, { corners }) => Math.max(most, corners[2].height), this.lowest);
    }

    /** The pen is set to the server's coordinates, and its canvas is blank. The unit is the view's. */
    paint(pen: Pen, area: Bounds, player: Spot, unit: number): void {
        const fillArea = (colour: string): void => {
            pen.fillStyle = colour;
            pen.fillRect(area.minX, area.minY, area.maxX - area.minX, area.maxY - area.minY);
        };
        pen.lineJoin = pen.lineCap = "round";
        if (this.ground) this.paintFloors(pen, area, player, unit);
        else fillArea(FLOOR);
        // The grid goes only onto what is painted already, and the background only behind that.
        pen.globalCompositeOperation = "source-atop";
        this.paintGrid(pen, area, unit);
        pen.globalCompositeOperation = "destination-over";
        fillArea(BESIDE_THE_LEVEL);
        pen.globalCompositeOperation = "source-over";
        this.paintLedges(pen, area, player, unit);
        this.paintWalls(pen, area, player, unit);
    }

    private paintGrid(pen: Pen, { minX, minY, maxX, maxY }: Bounds, unit: number): void {
        const spacing = GRID_SPACING * unit;
        pen.beginPath();
        for (let column = Math.ceil(minX / spacing); column * spacing < maxX; ++column)
            pen.rect(column * spacing - unit, minY, 2 * unit, maxY - minY);
        for (let row = Math.ceil(minY / spacing); row * spacing < maxY; ++row)
            pen.rect(minX, row * spacing - unit, maxX - minX, 2 * unit);
        pen.fillStyle = GRID;
        pen.fill();
    }

    private paintFloors(pen: Pen, area: Bounds, player: Spot, unit: number): void {
        pen.lineWidth = 2 * unit;
        for (const { corners, bounds } of this.floors) {
            if (!overlap(bounds, area)) continue;
            const isOverhead = corners[0].height > player.height + HEADROOM * unit;
            pen.globalAlpha = isOverhead ? 0.45 : 1;
            pen.fillStyle = pen.strokeStyle = this.shadeOf(pen, corners, unit);
            pen.beginPath();
            trace(pen, corners);
            pen.closePath();
            pen.fill();
            // The stroke hides the seams between triangles.
            if (!isOverhead) pen.stroke();
        }
        pen.globalAlpha = 1;
    }

    // Lighter where it is higher, so a ramp gets a gradient along its slope.
    private shadeOf(pen: Pen, [low, middle, high]: Floor, unit: number): string | CanvasGradient {
        const colourAt = ({ height }: Spot): string => {
            const share = (height - this.lowest) / Math.max(this.highest - this.lowest, LEAST_RELIEF * unit);
            return `hsl(${212 - 40 * share} 28% ${30 + 24 * share}%)`;
        };
        const from = (to: Spot): Spot => ({ x: to.x - low.x, y: to.y - low.y, height: to.height - low.height });
        const [u, v] = [from(middle), from(high)];
        const area = u.x * v.y - u.y * v.x;
        const slope = { x: (u.height * v.y - v.height * u.y) / area, y: (v.height * u.x - u.height * v.x) / area };
        const reach = v.height / (slope.x ** 2 + slope.y ** 2);
        if (!(reach > 0 && Number.isFinite(reach))) return colourAt(low);
        const gradient = pen.createLinearGradient(low.x, low.y, low.x + slope.x * reach, low.y + slope.y * reach);
        gradient.addColorStop(0, colourAt(low));
        gradient.addColorStop(1, colourAt(high));
        return gradient;
    }

    private paintLedges(pen: Pen, area: Bounds, player: Spot, unit: number): void {
        pen.strokeStyle = LEDGE;
        pen.lineWidth = EDGE_WIDTH * unit;
        for (const ledge of this.ground?.ledges ?? []) {
            if (!overlap(boundsOf(ledge), area)) continue;
            const heights = ledge.map(({ height }) => height - player.height);
            const isOnOtherStorey = Math.min(...heights) > HEADROOM * unit || Math.max(...heights) < -HEADROOM * unit;
            pen.globalAlpha = isOnOtherStorey ? 0.25 : 0.8;
            pen.beginPath();
            trace(pen, ledge);
            pen.stroke();
        }
        pen.globalAlpha = 1;
    }

    // All edges go under all fills, so walls that touch look like one.
    private paintWalls(pen: Pen, area: Bounds, player: Vec2, unit: number): void {
        const shapes = this.walls.filter(({ bounds }) => overlap(bounds, area));
        for (const pass of ["edges", "fills"]) {
            for (const shape of shapes) {
                const [fill, edge] = WALL_COLOURS[shape.layer % WALL_COLOURS.length] ?? WALL_COLOURS[0];
                pen.beginPath();
                if (shape.kind === "circle") pen.arc(shape.centre.x, shape.centre.y, shape.radius, 0, 2 * Math.PI);
                else trace(pen, shape.points);
                if (shape.kind !== "line") pen.closePath();
                // A loop with the player in it is a fence around the room, and no solid polygon.
                const isSolid = shape.kind === "loop" ? !encloses(shape.points, player) : shape.kind !== "line";
                pen.lineWidth = (isSolid ? 2 * EDGE_WIDTH : LINE_WIDTH) * unit;
                pen.fillStyle = fill;
                pen.strokeStyle = edge;
                if (pass === "edges") pen.stroke();
                else if (isSolid) pen.fill();
            }
        }
    }
}
