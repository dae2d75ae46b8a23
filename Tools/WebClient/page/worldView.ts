import { Container, Graphics } from "pixi.js";
import type { Client, Thing, Vec2 } from "../library/index.js";
import { Actor } from "./actor.js";
import type { Maps } from "./maps.js";
import type { Sheet } from "./textures.js";
import { label } from "./ui.js";

const FOLLOW_HALF_LIFE_MS = 70;
const ZOOM = { least: 0.15, first: 0.6, most: 1.6 };

interface Effect {
    picture: Container;
    bornAtMs: number;
    lastsMs: number;
    /** Units that it rises in its life. */
    rise: number;
}

/** The room as the camera sees it: the map, then sprites, then text. */
export class WorldView extends Container {
    readonly overlay = new Graphics();
    private readonly ground = this.addChild(new Container());
    private readonly sprites = this.addChild(new Container({ sortableChildren: true }));
    private readonly above = this.addChild(new Container());
    private readonly actors = new Map<number, Actor>();
    private flashes: Effect[] = [];
    private zoom = ZOOM.first;
    private isFollowing = false;

    constructor(
        private readonly sheet: Sheet,
        private readonly maps: Maps,
    ) {
        super({ eventMode: "none" });
        this.addChild(this.overlay);
        this.showRoom("town", []);
        this.pivot.set(1600, 1000);
    }

    showRoom(type: string, walls: Client["walls"]): void {
        for (const old of this.ground.removeChildren()) old.destroy();
        this.ground.addChild(this.maps.show(type, walls));
        this.isFollowing = false;
    }

    add(thing: Thing, isOwn: boolean): void {
        const actor = this.sprites.addChild(new Actor(thing, this.sheet, isOwn));
        this.above.addChild(actor.tag);
        this.actors.set(thing.id, actor);
    }

    remove(thing: Thing): void {
        const actor = this.actors.get(thing.id);
        this.actors.delete(thing.id);
        actor?.tag.destroy({ children: true });
        actor?.destroy({ children: true });
    }

    actorOf(id: unknown): Actor | undefined {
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

    update(
        client: Client | undefined,
        nowMs: number,
        elapsedMs: number,
        screen: { width: number; height: number },
    ): void {
        for (const actor of this.actors.values()) if (client) actor.update(client.placementOf(actor.thing), nowMs);
        this.flashes = this.flashes.filter(({ picture, bornAtMs, lastsMs, rise }) => {
            const age = (nowMs - bornAtMs) / lastsMs;
            picture.alpha = 1 - age ** 3;
            picture.pivot.y = rise * age;
            if (age >= 1) picture.destroy();
            return age < 1;
        });

        const share = 1 - 2 ** (-elapsedMs / FOLLOW_HALF_LIFE_MS);
        this.scale.set(this.scale.x + (this.zoom - this.scale.x) * share);
        this.position.set(screen.width / 2, screen.height / 2);
        const own = this.actorOf(client?.world.own.thing);
        if (own) this.follow(own, this.isFollowing ? share : 1, screen);
    }

    // It stays within the map where that is larger than the screen.
    private follow(target: Vec2, share: number, screen: { width: number; height: number }): void {
        const { minX, maxX, minY, maxY } = this.ground.getLocalBounds();
        const within = (wanted: number, least: number, most: number, size: number): number => {
            const half = size / 2 / this.scale.x;
            return most - least < 2 * half ? wanted : Math.min(Math.max(wanted, least + half), most - half);
        };
        this.pivot.x += (within(target.x, minX, maxX, screen.width) - this.pivot.x) * share;
        this.pivot.y += (within(target.y, minY, maxY, screen.height) - this.pivot.y) * share;
        this.isFollowing = true;
    }

    // A hidden tab gets events and no frames.
    private play(picture: Container, lastsMs: number, rise: number): void {
        if (document.hidden) picture.destroy();
        else this.flashes.push({ picture: this.above.addChild(picture), bornAtMs: performance.now(), lastsMs, rise });
    }
}
