import { Container, Graphics, Sprite, type Size } from "pixi.js";
import type { Client, Spot, Thing, Vec2 } from "../library/index.js";
import { Actor, KINDS_WITH_ART } from "./actor.js";
import type { Figure } from "./figure.js";
import { Marker, paintMarker } from "./marker.js";
import { Plan } from "./plan.js";
import { PlanView } from "./planView.js";
import { isSampleGame } from "./sampleGame.js";
import type { SampleMaps } from "./sampleMaps.js";
import { UNITS, type Sheet } from "./textures.js";
import { label } from "./ui.js";
import { boundsOf } from "./wallShapes.js";

const FOLLOW_HALF_LIFE_MS = 70;
const ZOOM = { least: 0.15, first: 0.6, most: 1.6 };
const SAMPLE_HERO_RADIUS = 30;

interface Effect {
    picture: Container;
    bornAtMs: number;
    lastsMs: number;
    /** Units that it rises in its life. */
    rise: number;
}

/** The room as the camera sees it: the map, then figures, then text. */
export class WorldView extends Container {
    readonly overlay = new Graphics();
    /**
     * The server's units for each of the view's. Another game may measure in metres or in pixels, so the view is scaled
     * until its character is as large as the sample's hero.
     */
    unit = 1;
    // One of these two is visible.
    private readonly art = this.addChild(new Sprite({ scale: UNITS, visible: false }));
    private readonly plan = this.addChild(new PlanView());
    private readonly sprites = this.addChild(new Container({ sortableChildren: true }));
    private readonly above = this.addChild(new Container());
    private readonly actors = new Map<number, Figure>();
    private readonly markerTexture = paintMarker();
    private shown?: Pick<Client, "room" | "walls" | "ground">;
    /** Where the player's character is, or was last. */
    private focus: Spot = { x: 0, y: 0, height: 0 };
    private flashes: Effect[] = [];
    private zoom = ZOOM.first;
    private isFollowing = false;

    constructor(
        private readonly sheet: Sheet,
        private readonly maps: SampleMaps,
    ) {
        super({ eventMode: "none", scale: ZOOM.first });
        this.addChild(this.overlay);
    }

    /** An empty floor. Before a login, the page does not know which game the server runs. */
    showNoRoom(): void {
        this.shown = undefined;
        this.art.visible = false;
        this.plan.visible = true;
        this.plan.show(new Plan([]));
    }

    add(client: Client, thing: Thing): void {
        const isOwn = thing.id === client.world.own.thing;
        const hasArt = isSampleGame(client) && KINDS_WITH_ART.has(thing.kind);
        const figure = hasArt ? new Actor(thing, this.sheet, isOwn) : new Marker(thing, this.markerTexture, isOwn);
        this.sprites.addChild(figure);
        this.above.addChild(figure.tag);
        this.actors.set(thing.id, figure);
    }

    remove(thing: Thing): void {
        const actor = this.actors.get(thing.id);
        this.actors.delete(thing.id);
        actor?.tag.destroy({ children: true });
        actor?.destroy({ children: true });
    }

    actorOf(id: unknown): Figure | undefined {
        return this.actors.get(Number(id));
    }

    zoomBy(factor: number): void {
        this.zoom = Math.min(Math.max(this.zoom * factor, ZOOM.least), ZOOM.most);
    }

    float(text: string, colour: number, over: Vec2): void {
        const picture = label(text, 32, colour);
        picture.anchor.set(0.5);
        picture.position.set(over.x + 30 * (Math.random() - 0.5), over.y - 80);
        this.play(picture, 800, 70);
    }

    beam(from: Vec2, to: Vec2): void {
        const picture = new Graphics({ blendMode: "add" });
        for (const [width, color, alpha] of [
            [30, 0x3a8cff, 0.3],
            [14, 0x6fd4ff, 0.6],
            [5, 0xffffff, 1],
        ]) {
            picture
                .moveTo(from.x, from.y - 10)
                .lineTo(to.x, to.y)
                .stroke({ width, color, alpha, cap: "round" });
        }
        this.play(picture, 350, 0);
    }

    update(client: Client | undefined, nowMs: number, elapsedMs: number, screen: Size): void {
        if (client?.room && client.world.tick > 0) this.showRoom(client, nowMs);
        this.flashes = this.flashes.filter(({ picture, bornAtMs, lastsMs, rise }) => {
            const age = (nowMs - bornAtMs) / lastsMs;
            picture.alpha = 1 - age ** 3;
            picture.pivot.y = rise * age;
            if (age >= 1) picture.destroy();
            return age < 1;
        });
        this.moveCamera(elapsedMs, screen);
        if (!this.plan.visible) return;
        const corners = [this.toLocal({ x: 0, y: 0 }), this.toLocal({ x: screen.width, y: screen.height })];
        this.plan.update(boundsOf(corners), this.scale.x, this.focus, this.unit);
    }

    private showRoom(client: Client, nowMs: number): void {
        const { room, walls, ground, world } = client;
        if (room !== this.shown?.room) {
            this.unit = isSampleGame(client) ? 1 : world.own.radius / SAMPLE_HERO_RADIUS || 1;
            this.isFollowing = false;
        }
        if (room !== this.shown?.room || walls !== this.shown?.walls || ground !== this.shown.ground) {
            this.showMap(client);
            this.shown = { room, walls, ground };
        }
        for (const actor of this.actors.values()) actor.update(client.placementOf(actor.thing), nowMs, this.unit);
        const own = world.things.get(world.own.thing);
        if (own) this.focus = client.placementOf(own);
    }

    private showMap(client: Client): void {
        const { walls, ground } = client;
        const picture = isSampleGame(client) && !ground ? this.maps.pictureOf(walls) : undefined;
        this.art.visible = picture !== undefined;
        this.plan.visible = picture === undefined;
        if (picture) this.art.texture = picture;
        else this.plan.show(new Plan(walls, ground));
        // A player who has no character looks at the middle of the walls.
        const { minX, minY, maxX, maxY } = boundsOf(walls);
        this.focus = { x: (minX + maxX) / 2 || 0, y: (minY + maxY) / 2 || 0, height: 0 };
    }

    // The camera stays within the art where that is larger than the screen. A plan's floor has no end.
    private moveCamera(elapsedMs: number, screen: Size): void {
        const share = this.isFollowing ? 1 - 2 ** (-elapsedMs / FOLLOW_HALF_LIFE_MS) : 1;
        this.scale.set(this.scale.x + (this.zoom / this.unit - this.scale.x) * share);
        this.position.set(screen.width / 2, screen.height / 2);
        const within = (wanted: number, artSize: number, screenSize: number): number => {
            const half = screenSize / 2 / this.scale.x;
            return this.art.visible && artSize >= 2 * half ? Math.min(Math.max(wanted, half), artSize - half) : wanted;
        };
        this.pivot.x += (within(this.focus.x, this.art.width, screen.width) - this.pivot.x) * share;
        this.pivot.y += (within(this.focus.y, this.art.height, screen.height) - this.pivot.y) * share;
        this.isFollowing = true;
    }

    // A hidden tab gets events and no frames.
    private play(picture: Container, lastsMs: number, rise: number): void {
        if (document.hidden) picture.destroy();
        else this.flashes.push({ picture: this.above.addChild(picture), bornAtMs: performance.now(), lastsMs, rise });
    }
}
