import type { Application } from "pixi.js";
import type { Client, Fields, Room, Thing, Vec2 } from "../library/index.js";
import { Mixer } from "./audio.js";
import { Controls } from "./controls.js";
import { walkOrDash } from "./dash.js";
import { DebugOverlay } from "./debug.js";
import { Hud } from "./hud.js";
import { isSampleGame } from "./sampleGame.js";
import type { SampleMaps } from "./sampleMaps.js";
import { Session } from "./session.js";
import type { Sheet } from "./textures.js";
import { GOLD } from "./ui.js";
import { WorldView } from "./worldView.js";

/** Joins the session's client to the picture, the sound and the controls. */
export class Game {
    readonly mixer = new Mixer();
    readonly view: WorldView;
    readonly hud: Hud;
    private readonly session: Session;
    private readonly debug: DebugOverlay;
    private readonly controls: Controls;
    private readonly music = this.mixer.source("music");
    private readonly weapons = this.mixer.source("effects");
    private readonly impacts = this.mixer.source("effects");
    private readonly chimes = this.mixer.source("effects");

    constructor(
        private readonly app: Application,
        sheet: Sheet,
        maps: SampleMaps,
    ) {
        this.view = app.stage.addChild(new WorldView(sheet, maps));
        this.hud = app.stage.addChild(
            new Hud(sheet, this.mixer, {
                toggleRooms: () => this.session.toggleRooms(),
                toggleDebug: () => (this.debug.isOn = !this.debug.isOn),
                press: (action) => this.controls.press(action),
                release: (action) => this.controls.release(action),
            }),
        );
        this.debug = new DebugOverlay(this.view.overlay, this.hud.debugText);
        const isOnWidget = ({ x, y }: Vec2): boolean => Boolean(app.renderer.events.rootBoundary.hitTest(x, y));
        this.controls = new Controls(app.canvas, isOnWidget, (factor) => this.view.zoomBy(factor));
        this.session = new Session({
            started: (client) => client.predict(walkOrDash, () => this.makeDashInput()),
            ended: () => this.onEnded(),
            joined: (room) => this.client && this.onJoined(this.client, room),
            thingEntered: (thing) => this.client && this.onEntered(this.client, thing),
            thingLeft: (thing) => this.view.remove(thing),
            event: (name, fields) => this.client && this.onEvent(this.client, name, fields),
        });
        addEventListener("blur", () => this.letGo());
        document.addEventListener("visibilitychange", () => document.hidden && this.letGo());
        app.ticker.add(({ elapsedMS }) => this.frame(performance.now(), elapsedMS));
        this.session.start();
    }

    get client(): Client | undefined {
        return this.session.client;
    }

    // The client asks for this only in a room whose step function is the dash.
    private makeDashInput(): { dash: boolean } {
        this.hud.canDash = true;
        return { dash: this.controls.takeDash() };
    }

    private letGo(): void {
        this.controls.letGo();
        if (!this.client || !document.hidden) return;
        // A hidden tab gets no more frames, so the server is told now. That takes two inputs, since the first still
        // carries any button that was down since the last one.
        const nowMs = performance.now();
        this.steer(this.client, nowMs);
        this.client.update(nowMs + 2 * this.client.tickMs);
    }

    private onEnded(): void {
        this.music.stop();
        this.hud.forgetHero();
        this.view.overlay.visible = false;
        this.view.showNoRoom();
    }

    private onJoined(client: Client, room: Room): void {
        this.hud.canDash = false;
        // A wish from a room that has no dash must not come true in this one.
        this.controls.takeDash();
        if (isSampleGame(client)) this.music.play(room.type === "town" ? "town" : "arena", true);
    }

    private onEntered(client: Client, thing: Thing): void {
        this.view.add(client, thing);
        if (thing.kind !== "Fireball" || !isSampleGame(client)) return;
        this.weapons.play("fireball");
        const { x, y } = client.placementOf(thing);
        if (Math.hypot(x - client.world.own.x, y - client.world.own.y) < 1)
            this.hud.usedAtMs.fireball = performance.now();
    }

    private onEvent(client: Client, name: string, fields: Fields): void {
        const actor = this.view.actorOf(fields.target ?? fields.shooter ?? fields.hero);
        if (!actor || !isSampleGame(client)) return;
        const isOwn = actor.thing.id === client.world.own.thing;
        if (name === "Struck") {
            actor.struckAtMs = performance.now();
            this.view.float(`-${fields.damage}`, isOwn ? 0xff7a8a : 0xffffff, actor);
            this.impacts.play("hit");
        } else if (name === "Beam") {
            if (isOwn) this.hud.usedAtMs.beam = performance.now();
            this.view.beam(actor, { x: Number(fields.endX), y: Number(fields.endY) });
            this.weapons.play("beam");
        } else if (name === "Collected") {
            this.view.float("+1", GOLD, actor);
            if (isOwn) this.chimes.play("coin");
        }
    }

    private steer(client: Client, nowMs: number): void {
        const hero = this.view.toGlobal(this.view.actorOf(client.world.own.thing) ?? this.view.pivot);
        const { move, aimDegrees, buttons } = this.controls.read(hero, nowMs, client.tickMs);
        client.steer(move, aimDegrees, buttons);
    }

    private frame(nowMs: number, elapsedMs: number): void {
        const { client, view, app } = this;
        if (client) {
            this.steer(client, nowMs);
            client.update(nowMs);
            this.hud.update(client, nowMs);
            this.debug.update(client, nowMs, view.unit);
        }
        this.hud.visible = this.session.isPlaying;
        this.hud.arrange(app.screen.width, app.screen.height);
        view.update(client, nowMs, elapsedMs, app.screen);
    }
}
