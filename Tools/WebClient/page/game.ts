import type { Application } from "pixi.js";
import { Client, type Fields, type Login, type Thing } from "../library/index.js";
import { Mixer } from "./audio.js";
import { Controls } from "./controls.js";
import { walkOrDash } from "./dash.js";
import { DebugOverlay } from "./debug.js";
import { addLine, element, join, showRooms } from "./forms.js";
import { Hud } from "./hud.js";
import type { Maps } from "./maps.js";
import type { Sheet } from "./textures.js";
import { GOLD } from "./ui.js";
import { WorldView } from "./worldView.js";

/** Joins the client to the picture, the sound and the controls. */
export class Game {
    client?: Client;
    readonly mixer = new Mixer();
    readonly view: WorldView;
    readonly hud: Hud;
    private readonly debug: DebugOverlay;
    private readonly controls: Controls;
    private readonly music = this.mixer.source("music");
    private readonly weapons = this.mixer.source("effects");
    private readonly impacts = this.mixer.source("effects");
    private readonly chimes = this.mixer.source("effects");
    private shownWalls?: Client["walls"];
    private hasBeenWelcomed = false;

    constructor(
        private readonly app: Application,
        sheet: Sheet,
        maps: Maps,
    ) {
        const toggle = { rooms: () => this.toggleRooms(), debug: () => (this.debug.isOn = !this.debug.isOn) };
        this.view = app.stage.addChild(new WorldView(sheet, maps));
        this.hud = app.stage.addChild(new Hud(sheet, this.mixer, toggle));
        this.debug = new DebugOverlay(this.view.overlay, this.hud.debugText);
        const isOnWidget = ({ x, y }: { x: number; y: number }): boolean =>
            Boolean(app.renderer.events.rootBoundary.hitTest(x, y));
        this.controls = new Controls(app.canvas, isOnWidget, (factor) => this.view.zoomBy(factor));
        app.ticker.add(({ elapsedMS }) => this.frame(performance.now(), elapsedMS));
        // Closing the tab frees the player at once.
        addEventListener("pagehide", () => {
            this.client?.disconnect();
            this.showLogin("");
        });
        this.showLogin("");
    }

    connect(login: Login): void {
        this.client?.disconnect();
        this.hasBeenWelcomed = false;
        const url = new URL(".", location.href).href.replace(/^http/, "ws");
        const client: Client = new Client(
            { url, login },
            {
                welcome: () => this.onWelcome(client),
                reconnecting: () => (element("reconnecting").hidden = false),
                disconnected: (_, text) => this.showLogin(text),
                joined: (room) => {
                    element("rooms").hidden = true;
                    this.music.play(room.type === "town" ? "town" : "arena", true);
                },
                leftRoom: (text) => {
                    addLine(text);
                    showRooms(client);
                },
                refused: (_, text) => addLine(text),
                thingEntered: (thing) => this.onEntered(client, thing),
                thingLeft: (thing) => this.view.remove(thing),
                event: (name, fields) => this.onEvent(client, name, fields),
                chat: ({ text, from, to, scope }) => addLine(text, to ? `${from} → ${to}` : from, scope),
            },
        );
        client.predict(walkOrDash, () => ({ dash: this.controls.takeDash() }));
        this.client = client;
    }

    private showLogin(problem: string): void {
        this.client = undefined;
        this.music.stop();
        this.hud.visible = this.view.overlay.visible = false;
        for (const id of ["chat", "rooms", "reconnecting"]) element(id).hidden = true;
        element("lines").replaceChildren();
        element("login").hidden = false;
        element("problem").textContent = problem;
    }

    private onWelcome(client: Client): void {
        element("login").hidden = element("reconnecting").hidden = true;
        element("chat").hidden = false;
        element("password").value = "";
        this.hud.visible = true;
        // A player who is still in a room is put back into it, and has heard so by the time that a list comes.
        const isFirst = !this.hasBeenWelcomed;
        this.hasBeenWelcomed = true;
        client.listRooms("town").then(
            () => setTimeout(() => client.room || (isFirst ? join(client, { type: "town" }) : showRooms(client)), 100),
            () => undefined,
        );
    }

    private toggleRooms(): void {
        if (!element("rooms").hidden) element("rooms").hidden = true;
        else if (this.client) showRooms(this.client);
    }

    private onEntered(client: Client, thing: Thing): void {
        this.view.add(thing, thing.id === client.world.own.thing);
        if (thing.kind !== "Fireball") return;
        this.weapons.play("fireball");
        const { x, y } = client.placementOf(thing);
        if (Math.hypot(x - client.world.own.x, y - client.world.own.y) < 1)
            this.hud.usedAtMs.fireball = performance.now();
    }

    private onEvent(client: Client, name: string, fields: Fields): void {
        const actor = this.view.actorOf(fields.target ?? fields.shooter ?? fields.hero);
        if (!actor) return;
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

    private frame(nowMs: number, elapsedMs: number): void {
        const { client, view, app } = this;
        if (client) {
            const { move, buttons } = this.controls.read();
            const pointer = view.toLocal(this.controls.pointer);
            const own = view.actorOf(client.world.own.thing) ?? pointer;
            client.steer(move, (Math.atan2(pointer.y - own.y, pointer.x - own.x) * 180) / Math.PI, buttons);
            client.update(nowMs);
            if (client.room && client.world.tick > 0 && this.shownWalls !== client.walls)
                view.showRoom(client.room.type, (this.shownWalls = client.walls));
            this.hud.update(client, nowMs);
            this.debug.update(client, nowMs);
        }
        this.hud.arrange(app.screen.width, app.screen.height);
        view.update(client, nowMs, elapsedMs, app.screen);
    }
}
