import { Client, type ClientCallbacks, type Login } from "../library/index.js";
import { Chat } from "./chat.js";
import { element } from "./dom.js";
import { handOverToken } from "./handover.js";
import { LoginForm } from "./loginForm.js";
import { RoomList } from "./roomList.js";
import { asSentence, explainEnd, type Stage } from "./sentences.js";

const FIRST_ROOM_TYPE = "town";
// A welcome does not say whether the player is still in a room. If they are, the room says so soon after it.
const ROOM_WAIT_MS = 500;

/** What the picture and the sound need to hear of. */
export interface SessionListener extends Pick<ClientCallbacks, "joined" | "thingEntered" | "thingLeft" | "event"> {
    /** A new client has begun to connect. */
    started(client: Client): void;
    ended(): void;
}

/** One player's stay, from the login or a reload to the end, and the cards and the chat that go with it. */
export class Session {
    client?: Client;
    private stage: Stage = "loggingIn";
    private readonly form = new LoginForm((login) => this.connect({ login }));
    private readonly rooms = new RoomList();
    private readonly chat = new Chat();
    private roomWait?: ReturnType<typeof setTimeout>;

    constructor(private readonly listener: SessionListener) {
        for (const id of ["log-out", "give-up"]) element(id).onclick = () => this.logOut();
    }

    get isPlaying(): boolean {
        return this.stage === "playing";
    }

    /**
     * A page cannot tell a reload from the closing of its tab. So it never says goodbye by itself, and the server keeps
     * the player as it does after any drop.
     */
    start(): void {
        const resumeToken = handOverToken(() => this.client?.resumeToken ?? "");
        if (resumeToken) this.connect({ resumeToken });
        else this.form.show("");
    }

    toggleRooms(): void {
        if (this.rooms.isOpen) this.rooms.close();
        else if (this.client) this.rooms.open(this.client);
    }

    private connect(as: { login?: Login; resumeToken?: string }): void {
        const { chat, rooms, listener } = this;
        this.client?.disconnect();
        this.stage = as.resumeToken ? "resuming" : "loggingIn";
        element("reconnecting").hidden = !as.resumeToken;
        const url = new URL(".", location.href).href.replace(/^http/, "ws");
        // However long a server has been down, it waits for its players once it is back.
        const client: Client = new Client(
            { url, ...as, resumeTimeoutMs: Infinity },
            {
                welcome: () => this.onWelcome(client, as.login),
                reconnecting: () => this.onDropped(),
                disconnected: (reason, text) => this.end(explainEnd(this.stage, reason, text)),
                joined: (room) => {
                    clearTimeout(this.roomWait);
                    rooms.close();
                    listener.joined?.(room);
                },
                leftRoom: (text) => rooms.open(client, text && asSentence(`You are out of the room: ${text}`)),
                refused: (reason, text) => chat.outbox.onRefused(reason, text) || chat.log.add(asSentence(text)),
                chat: ({ text, from, fromId, to, scope }) => {
                    if (fromId === client.playerId) chat.outbox.onEcho(scope);
                    else chat.names.add(from);
                    chat.log.add(text, to ? `${from} → ${to}` : from, scope);
                },
                thingEntered: (thing) => {
                    if (thing.id !== client.world.own.thing) chat.names.add(thing.text("Avatar", "name"));
                    listener.thingEntered?.(thing);
                },
                thingLeft: listener.thingLeft,
                event: listener.event,
            },
        );
        this.client = client;
        listener.started(client);
    }

    private onWelcome(client: Client, login?: Login): void {
        const isLogin = this.stage === "loggingIn";
        this.stage = "playing";
        this.form.close(login);
        element("reconnecting").hidden = true;
        this.chat.isShown = true;
        this.chat.outbox.onConnected(({ text, scope, to }) => client.say(text, scope, to));
        if (isLogin && login?.method === "guest") {
            this.chat.log.add(`You are the guest ${client.name}.`);
            this.enterFirstRoom(client);
            return;
        }
        const ifOutside = (): void => {
            if (client !== this.client || client.room) return;
            if (isLogin) this.enterFirstRoom(client);
            else this.rooms.open(client);
        };
        // The wait starts after a round trip, so that it does not depend on the network's speed. A drop rejects the
        // request, and the next welcome comes here again.
        client.listRooms(FIRST_ROOM_TYPE).then(
            () => (this.roomWait = setTimeout(ifOutside, ROOM_WAIT_MS)),
            () => undefined,
        );
    }

    private enterFirstRoom(client: Client): void {
        const types = client.world.schema?.roomTypes ?? [];
        const type = types.length === 1 ? types[0] : types.find((name) => name === FIRST_ROOM_TYPE);
        if (type) this.rooms.join(client, { type });
        else this.rooms.open(client);
    }

    private onDropped(): void {
        clearTimeout(this.roomWait);
        this.rooms.close();
        this.chat.outbox.onDropped();
        element("reconnecting").hidden = false;
    }

    private logOut(): void {
        this.client?.disconnect();
        this.end("");
        this.chat.clear();
    }

    // A line that was not sent stays in the chat's field, for after the next login.
    private end(problem: string): void {
        this.client = undefined;
        this.stage = "loggingIn";
        this.rooms.close();
        this.chat.outbox.onEnded();
        this.chat.log.clear();
        this.chat.isShown = false;
        element("reconnecting").hidden = true;
        this.form.show(problem);
        this.listener.ended();
    }
}
