export interface Vec2 {
    readonly x: number;
    readonly y: number;
}

/** A point in three dimensions: where it is on the ground plane, and how high. */
export interface Spot extends Vec2 {
    readonly height: number;
}

export const ZERO: Vec2 = { x: 0, y: 0 };

export const add = (a: Vec2, b: Vec2): Vec2 => ({ x: a.x + b.x, y: a.y + b.y });
export const subtract = (a: Vec2, b: Vec2): Vec2 => ({ x: a.x - b.x, y: a.y - b.y });
export const scale = (v: Vec2, factor: number): Vec2 => ({ x: v.x * factor, y: v.y * factor });
export const dot = (a: Vec2, b: Vec2): number => a.x * b.x + a.y * b.y;
export const length = (v: Vec2): number => Math.hypot(v.x, v.y);
export const lerp = (a: Vec2, b: Vec2, share: number): Vec2 => add(a, scale(subtract(b, a), share));
export const cutToOne = (v: Vec2): Vec2 => scale(v, 1 / Math.max(length(v), 1));

/** Turns v as far as the unit vector `by` is turned from the x axis. */
export const rotate = (v: Vec2, by: Vec2): Vec2 => ({ x: v.x * by.x - v.y * by.y, y: v.x * by.y + v.y * by.x });
export const unrotate = (v: Vec2, by: Vec2): Vec2 => rotate(v, { x: by.x, y: -by.y });
