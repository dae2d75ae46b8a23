// The server's step for a character, which is GameServer/Physics/WalkMap.cpp. Here it is in doubles.
import type { Wall } from "./generated/Tickroom_pb.js";
import { add, cutToOne, dot, length, rotate, scale, subtract, unrotate, ZERO, type Vec2 } from "./vec2.js";

export interface Character {
    readonly speed: number;
    readonly radius: number;
    readonly blockedBy: number;
}

/** The shape of a wall. */
export type Obstacle = Pick<Wall, "isBox" | "x" | "y" | "halfX" | "halfY" | "headingX" | "headingY">;

interface Touch {
    depth: number;
    /** Out of the wall. */
    normal: Vec2;
}

interface Impact {
    fraction: number;
    normal: Vec2;
}

const MAX_ROUNDS = 4;
const signOf = (value: number): number => (value < 0 ? -1 : 1);
const headingOf = (wall: Obstacle): Vec2 => ({ x: wall.headingX, y: wall.headingY });

function touch(centre: Vec2, radius: number, wall: Obstacle): Touch {
    const away = subtract(centre, wall);
    if (!wall.isBox) {
        const distance = length(away);
        return {
            depth: radius + wall.halfX - distance,
            normal: distance > 0 ? scale(away, 1 / distance) : { x: -1, y: 0 },
        };
    }
    const local = unrotate(away, headingOf(wall));
    const beyond = { x: Math.abs(local.x) - wall.halfX, y: Math.abs(local.y) - wall.halfY };
    const atCorner = beyond.x > 0 && beyond.y > 0;
    const distance = atCorner ? length(beyond) : Math.max(beyond.x, beyond.y);
    const out = atCorner ? scale(beyond, 1 / distance) : beyond.x >= beyond.y ? { x: 1, y: 0 } : { x: 0, y: 1 };
    return {
        depth: radius - distance,
        normal: rotate({ x: out.x * signOf(local.x), y: out.y * signOf(local.y) }, headingOf(wall)),
    };
}

/** A point against a circle around the origin. */
function castAtCircle(start: Vec2, way: Vec2, radius: number): Impact | undefined {
    const nearest = -dot(start, way) / dot(way, way);
    const halfChordSquared = radius ** 2 - length(add(start, scale(way, nearest))) ** 2;
    if (nearest <= 0 || halfChordSquared <= 0) return undefined;
    const fraction = Math.max(nearest - Math.sqrt(halfChordSquared / dot(way, way)), 0);
    const at = add(start, scale(way, fraction));
    return fraction > 1 ? undefined : { fraction, normal: scale(at, 1 / length(at)) };
}

/** A point against a box around the origin that is grown by the radius, and so has round corners. */
function castAtBox(start: Vec2, way: Vec2, radius: number, half: Vec2): Impact | undefined {
    let [enter, exit, normal] = [-Infinity, Infinity, ZERO];
    for (const axis of ["x", "y"] as const) {
        const reach = half[axis] + radius;
        if (way[axis] === 0) {
            if (Math.abs(start[axis]) >= reach) return undefined;
            continue;
        }
        const side = -signOf(way[axis]);
        const near = (side * reach - start[axis]) / way[axis];
        exit = Math.min(exit, (-side * reach - start[axis]) / way[axis]);
        if (near > enter) [enter, normal] = [near, { ...ZERO, [axis]: side }];
    }
    if (enter > exit || enter > 1 || exit <= 0) return undefined;
    const fraction = Math.max(enter, 0);
    const at = add(start, scale(way, fraction));
    if (radius === 0 || Math.abs(at.x) <= half.x || Math.abs(at.y) <= half.y) return { fraction, normal };
    return castAtCircle(subtract(start, { x: half.x * signOf(at.x), y: half.y * signOf(at.y) }), way, radius);
}

function cast(centre: Vec2, radius: number, way: Vec2, wall: Obstacle): Impact | undefined {
    const { depth, normal } = touch(centre, radius, wall);
    if (depth > 0) return dot(way, normal) < 0 ? { fraction: 0, normal } : undefined;
    if (!wall.isBox) return castAtCircle(subtract(centre, wall), way, radius + wall.halfX);
    const heading = headingOf(wall);
    const impact = castAtBox(unrotate(subtract(centre, wall), heading), unrotate(way, heading), radius, {
        x: wall.halfX,
        y: wall.halfY,
    });
    return impact && { fraction: impact.fraction, normal: rotate(impact.normal, heading) };
}

function pushOut(centre: Vec2, radius: number, gap: number, walls: readonly Wall[]): Vec2 {
    for (let round = 0; round < MAX_ROUNDS; ++round) {
        let deepest: Touch | undefined;
        for (const wall of walls) {
            const it = touch(centre, radius, wall);
            if (it.depth > (deepest?.depth ?? -gap / 2)) deepest = it;
        }
        if (!deepest) break;
        centre = add(centre, scale(deepest.normal, deepest.depth + gap));
    }
    return centre;
}

/** A circle slides along the walls, and keeps the gap from them. */
export function slideAlong(
    position: Vec2,
    radius: number,
    wanted: Vec2,
    gap: number,
    walls: readonly Obstacle[],
): Vec2 {
    let left = wanted;
    let before = ZERO;
    for (let round = 0; round < MAX_ROUNDS && length(left) > 0; ++round) {
        let first: Impact | undefined;
        for (const wall of walls) {
            const impact = cast(position, radius, left, wall);
            if (impact && impact.fraction < (first?.fraction ?? Infinity)) first = impact;
        }
        if (!first) return add(position, left);
        const approach = -dot(left, first.normal);
        const fraction = approach > 0 ? Math.max(first.fraction - gap / approach, 0) : 0;
        position = add(position, scale(left, fraction));
        left = scale(add(left, scale(first.normal, approach)), 1 - fraction);
        if (dot(left, wanted) <= 0 || dot(left, before) < -gap / 16) break;
        before = first.normal;
    }
    return position;
}

/** Where the character gets to when it slides along the walls that block it. */
export function moveAndSlide(
    position: Vec2,
    character: Character,
    wanted: Vec2,
    walls: readonly Wall[],
    skin: number,
): Vec2 {
    if (length(wanted) === 0) return position;
    const { radius, blockedBy } = character;
    const reach = length(wanted) + 4 * (radius + skin);
    const near = walls.filter(
        (wall) => (blockedBy >>> wall.layer) & 1 && length(subtract(position, wall)) < wall.halfX + wall.halfY + reach,
    );
    return slideAlong(pushOut(position, radius, skin / 2, near), radius, wanted, skin / 2, near);
}

/** An input's move, from thousandths to a length of at most 1. */
export const moveOf = (thousandths: Vec2): Vec2 => cutToOne(scale(thousandths, 1 / 1000));

/** Where the character is after one input, whose move is in thousandths. */
export function step(
    position: Vec2,
    character: Character,
    move: Vec2,
    seconds: number,
    walls: readonly Wall[],
    skin: number,
): Vec2 {
    return moveAndSlide(position, character, scale(moveOf(move), character.speed * seconds), walls, skin);
}
