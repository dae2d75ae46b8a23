// The ground of a 3D level, which is GameServer/Physics/Ground.cpp. Here it is in doubles.
import { add, dot, length, lerp, scale, subtract, type Spot, type Vec2 } from "./vec2.js";
import { slideAlong, type Obstacle } from "./walk.js";

type Triangle = [Spot, Spot, Spot];
type Ledge = [Spot, Spot];

/** The ground of a 3D level, for drawing. */
export interface GroundShapes {
    /** The triangles on which the centre of a character can be. */
    readonly floors: readonly (readonly [Spot, Spot, Spot])[];
    /** The lines at which the floors end. */
    readonly ledges: readonly (readonly [Spot, Spot])[];
}

// Shares of the clearance.
const LEDGE_MARGIN = 1 / 256;
const LONGEST_PIECE = 1 / 4;
const MAX_PIECES = 64;
// A point this far outside a triangle, as a share of its size, is still on it.
const SEAM_SHARE = 1e-5;
// The side of a square of the index, in clearances. No shape of a baked mesh covers more squares than the limit.
const SQUARE_SIDE = 4;
const MAX_SQUARES = 65_536;

const cross = (a: Vec2, b: Vec2): number => a.x * b.y - a.y * b.x;

function shapesOf<Shape extends Spot[]>(numbers: readonly number[], corners: Shape["length"]): Shape[] {
    if (numbers.length % (3 * corners) !== 0)
        throw new Error("the server sent ground that ends in the middle of a shape");
    const spotAt = (index: number): Spot => {
        const [x = 0, y = 0, height = 0] = numbers.slice(3 * index, 3 * index + 3);
        return { x, y, height };
    };
    return Array.from(
        { length: numbers.length / (3 * corners) },
        (_, shape) => Array.from({ length: corners }, (_, corner) => spotAt(shape * corners + corner)) as Shape,
    );
}

/** Finds the shapes near a point, by the squares of the plane that each one covers. */
class SquareIndex<Shape extends Spot[]> {
    private readonly shapes = new Map<string, Shape[]>();

    constructor(private readonly side: number) {}

    add(shape: Shape): void {
        for (const square of this.squaresAround(shape)) {
            const list = this.shapes.get(square);
            if (list) list.push(shape);
            else this.shapes.set(square, [shape]);
        }
    }

    near(point: Vec2, reach: number): Shape[] {
        const corners = [-reach, reach].map((offset) => add(point, { x: offset, y: offset }));
        return [...new Set(this.squaresAround(corners).flatMap((square) => this.shapes.get(square) ?? []))];
    }

    private squaresAround(points: Vec2[]): string[] {
        const rangeOf = (axis: "x" | "y"): [first: number, count: number] => {
            const squares = points.map((point) => Math.floor(point[axis] / this.side));
            return [Math.min(...squares), Math.max(...squares) - Math.min(...squares) + 1];
        };
        const [[left, columns], [top, rows]] = [rangeOf("x"), rangeOf("y")];
        if (!(columns * rows <= MAX_SQUARES)) throw new Error("the ground has a shape or a step that is out of range");
        return Array.from(
            { length: columns * rows },
            (_, at) => `${left + (at % columns)} ${top + Math.floor(at / columns)}`,
        );
    }
}

function heightOfTriangleAt([origin, first, second]: Triangle, point: Vec2): number | undefined {
    const [toFirst, toSecond, toPoint] = [subtract(first, origin), subtract(second, origin), subtract(point, origin)];
    const whole = cross(toFirst, toSecond);
    const [alongFirst, alongSecond] = [cross(toPoint, toSecond) / whole, cross(toFirst, toPoint) / whole];
    if (!(alongFirst >= -SEAM_SHARE && alongSecond >= -SEAM_SHARE && alongFirst + alongSecond <= 1 + SEAM_SHARE))
        return undefined;
    return origin.height + alongFirst * (first.height - origin.height) + alongSecond * (second.height - origin.height);
}

function heightOfLedgeAt([from, to]: Ledge, point: Vec2): number {
    const along = subtract(to, from);
    const share = Math.min(Math.max(dot(subtract(point, from), along) / dot(along, along), 0), 1);
    return from.height + (to.height - from.height) * share;
}

function boxAlong([from, to]: Ledge): Obstacle {
    const along = subtract(to, from);
    const heading = scale(along, 1 / length(along));
    return {
        ...lerp(from, to, 0.5),
        isBox: true,
        halfX: length(along) / 2,
        halfY: 0,
        headingX: heading.x,
        headingY: heading.y,
    };
}

/** Where the centre of a character can be. Storeys lie at least the clearance apart. */
export class Ground {
    readonly shapes = { floors: [] as Triangle[], ledges: [] as Ledge[] };
    private readonly floors: SquareIndex<Triangle>;
    private readonly ledges: SquareIndex<Ledge>;

    constructor(private readonly clearance: number) {
        this.floors = new SquareIndex(SQUARE_SIDE * clearance);
        this.ledges = new SquareIndex(SQUARE_SIDE * clearance);
    }

    /** The lists of one S_GROUND. */
    add(floors: readonly number[], ledges: readonly number[]): void {
        for (const floor of shapesOf<Triangle>(floors, 3)) {
            this.floors.add(floor);
            this.shapes.floors.push(floor);
        }
        for (const ledge of shapesOf<Ledge>(ledges, 2)) {
            this.ledges.add(ledge);
            this.shapes.ledges.push(ledge);
        }
    }

    /** Of the floor that a character there stands on, or would land on. */
    heightUnder(spot: Spot): number | undefined {
        const heights = this.floors
            .near(spot, 0)
            .flatMap((floor) => heightOfTriangleAt(floor, spot) ?? [])
            .filter((height) => height <= spot.height + this.clearance / 2);
        return heights.length > 0 ? Math.max(...heights) : undefined;
    }

    /** From a spot on a floor, as far as a character gets when it slides along the ledges. */
    slide(from: Spot, displacement: Vec2): Spot {
        const pieces = Math.min(Math.ceil(length(displacement) / (LONGEST_PIECE * this.clearance)), MAX_PIECES);
        const margin = LEDGE_MARGIN * this.clearance;
        for (let piece = 0; piece < pieces; ++piece) {
            const way = scale(displacement, 1 / pieces);
            const start = from;
            const ledges = this.ledges
                .near(start, length(way) + 2 * margin)
                .filter((ledge) => Math.abs(heightOfLedgeAt(ledge, start) - start.height) <= this.clearance / 2);
            const { x, y } = slideAlong(start, margin, way, margin / 4, ledges.map(boxAlong));
            const height = this.heightUnder({ x, y, height: start.height });
            if (height === undefined || height < start.height - this.clearance / 2) break;
            from = { x, y, height };
        }
        return from;
    }
}
