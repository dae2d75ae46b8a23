/** @import {Picture, Scenery, Shape} from "./types.js" */
import { circleAround, cornersOf, emptyBounds, include } from "./shapes.js";
import { COLORS } from "./theme.js";

const FLAGS = { inactive: 1, networked: 2, avatar: 4, static: 8 };
const KIND_COLORS = [COLORS.amber, COLORS.red, COLORS.violet, COLORS.green, COLORS.pink, COLORS.cyan, COLORS.yellow];
const LONGEST_GLIDE_MS = 600;
/** In radii of an avatar's body. */
const ELBOW_ROOM = 20;
export const UNNAMED = "Unnamed";

/**
 * @typedef {object} Group Things of one kind, which share a colour and a line of the legend.
 * @property {string} name
 * @property {string} color
 * @property {number} rank Lower ranks are listed first, and drawn on top.
 * @property {boolean} isShown
 * @property {Thing[]} things
 */

/** One game object. It lives on from picture to picture, so that it can glide. */
export class Thing {
    name = "";
    degrees = 0;
    isActive = true;
    isAvatar = false;
    isStatic = false;
    /** Whether the chosen player knows of it. True if no player is chosen. */
    isSeen = true;

    /** @param {string} id @param {Group} group @param {number} x @param {number} y */
    constructor(id, group, x, y) {
        this.id = id;
        /** The number before the "v" in its id. Lists go by it, since the server's order changes. */
        this.order = parseInt(id);
        this.group = group;
        // It is drawn at x and y, on its way between two pictures.
        this.x = this.fromX = this.toX = x;
        this.y = this.fromY = this.toY = y;
    }
}

/** What the map shows: the latest picture of a room or a replay, with its things on their way from the one before. */
export class Scene {
    /** @type {Picture | undefined} */
    picture;
    /** @type {Scenery} */
    scenery = { walls: [], mesh: [] };
    /** @type {Map<string, Thing>} */
    things = new Map();
    /** In order of rank. @type {Group[]} */
    groups = [];
    /** @type {{thing: Thing, isTrigger: boolean, shape: Shape, around: {x: number, y: number, radius: number}}[]} */
    colliders = [];
    /** @type {{thing: Thing, points: number[]}[]} */
    paths = [];
    /** @type {Map<string, Group>} */
    #groupsByKey = new Map();
    #kindsColored = 0;
    #arrivedAt = 0;
    #glideMs = 0;

    /** @param {Picture} picture @param {boolean} glides Otherwise things jump to their new places. */
    update(picture, glides) {
        const now = performance.now();
        this.advance(now);
        const sinceLastMs = now - this.#arrivedAt;
        this.#arrivedAt = now;
        this.picture = picture;
        this.scenery = picture.scenery ?? this.scenery;

        const things = this.#readThings(picture);
        for (const group of this.groups) group.things.sort((a, b) => a.order - b.order);
        const hasMoved = things.some((thing) => thing.toX !== thing.fromX || thing.toY !== thing.fromY);
        // The next picture should take about as long as this one did.
        this.#glideMs = glides && hasMoved ? Math.min(sinceLastMs * 1.1, LONGEST_GLIDE_MS) : 0;
        this.advance(now);

        for (const index of picture.view?.things ?? []) {
            const thing = things[index];
            if (thing) thing.isSeen = true;
        }
        this.colliders = [];
        for (const [index, isTrigger, shape] of picture.colliders) {
            const thing = things[index];
            if (thing)
                this.colliders.push({ thing, isTrigger: Boolean(isTrigger), shape, around: circleAround(shape) });
        }
        this.paths = [];
        for (const [index, points] of picture.paths) {
            const thing = things[index];
            if (thing) this.paths.push({ thing, points });
        }
    }

    /**
     * Moves the things to where they are at this time, and says whether they have further to go.
     * @param {number} now
     */
    advance(now) {
        const left = this.#glideMs > 0 ? Math.max(0, 1 - (now - this.#arrivedAt) / this.#glideMs) : 0;
        for (const thing of this.things.values()) {
            thing.x = thing.toX + (thing.fromX - thing.toX) * left;
            thing.y = thing.toY + (thing.fromY - thing.toY) * left;
        }
        return left > 0;
    }

    /** @param {string} player */
    avatarOf(player) {
        return this.things.get(this.picture?.players.find(({ id }) => id === player)?.thing ?? "");
    }

    /** Of all that there is to see, or undefined if there is nothing. */
    bounds() {
        const bounds = emptyBounds();
        for (const wall of this.scenery.walls) include(bounds, cornersOf(wall));
        for (const polygon of this.scenery.mesh) include(bounds, polygon);
        for (const { shape } of this.colliders) include(bounds, cornersOf(shape));
        for (const thing of this.things.values()) include(bounds, [thing.toX, thing.toY]);
        if (bounds.left > bounds.right) return undefined;
        if (this.scenery.walls.length > 0 || this.scenery.mesh.length > 0) return bounds;

        // On open ground a lone avatar would fill the map, so it gets space around it.
        const view = this.picture?.view;
        if (view) include(bounds, cornersOf(["circle", view.x, view.y, view.radius]));
        for (const { thing, around } of this.colliders) {
            if (thing.isAvatar) include(bounds, cornersOf(["circle", around.x, around.y, around.radius * ELBOW_ROOM]));
        }
        return bounds;
    }

    /** @param {Picture} picture */
    #readThings(picture) {
        const known = this.things;
        this.things = new Map();
        for (const group of this.groups) group.things = [];
        const playerNames = new Map(picture.players.map(({ thing, name }) => [thing, name]));
        return picture.things.map(([id, name, kind, x, y, degrees, flags]) => {
            const group = this.#groupOf(kind, flags);
            const thing = known.get(id) ?? new Thing(id, group, x, y);
            thing.group = group;
            thing.name = playerNames.get(id) ?? (name || kind || UNNAMED);
            thing.fromX = thing.x;
            thing.fromY = thing.y;
            thing.toX = x;
            thing.toY = y;
            thing.degrees = degrees;
            thing.isActive = (flags & FLAGS.inactive) === 0;
            thing.isAvatar = (flags & FLAGS.avatar) !== 0;
            thing.isStatic = (flags & FLAGS.static) !== 0;
            thing.isSeen = !picture.view;
            group.things.push(thing);
            this.things.set(id, thing);
            return thing;
        });
    }

    /** @param {string} kind @param {number} flags */
    #groupOf(kind, flags) {
        if (flags & FLAGS.avatar) return this.#group("avatars", kind || "Players", 0, COLORS.teal);
        if (kind) return this.#group("kind", kind, 1);
        if (flags & FLAGS.networked) return this.#group("kind", "Networked", 1);
        if (flags & FLAGS.static) return this.#group("static", "Static", 3, "#66738c");
        return this.#group("hidden", "Server only", 2, "#a3aec4");
    }

    /** @param {string} family @param {string} name @param {number} rank @param {string} [color] */
    #group(family, name, rank, color) {
        const key = `${family} ${name}`;
        let group = this.#groupsByKey.get(key);
        if (!group) {
            color ??= KIND_COLORS[this.#kindsColored++ % KIND_COLORS.length] ?? COLORS.text;
            group = { name, color, rank, isShown: true, things: [] };
            this.#groupsByKey.set(key, group);
            this.groups = [...this.#groupsByKey.values()].sort((a, b) => a.rank - b.rank);
        }
        return group;
    }
}
