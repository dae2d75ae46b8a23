import {
    create,
    fromBinary,
    toBinary,
    type DescMessage,
    type DescMethodUnary,
    type MessageInitShape,
    type MessageShape,
} from "@bufbuild/protobuf";
import { Connection, type ConnectionOptions, type Login } from "./connection.js";
import type { Fields } from "./fields.js";
import { dispatch, encode, type EngineHandler } from "./generated/EngineHandler.js";
import {
    ChatScope,
    Reason,
    type C_CHARACTERS_Action,
    type C_JOIN_Mode,
    type C_PARTY_Action,
    type NamedPlayer,
    type OwnStep,
    type Room,
    type S_CHAT,
    type Wall,
} from "./generated/Tickroom_pb.js";
import type { GroundShapes } from "./ground.js";
import { InputClock } from "./inputClock.js";
import { Interpolator, type Placement } from "./interpolator.js";
import { isSameParty, NO_PARTY, type Party } from "./party.js";
import { Predictor } from "./predictor.js";
import { failure, Requests, type Answer } from "./requests.js";
import { pack, type PackedStepFunction, type StepFunction } from "./stride.js";
import type { Thing } from "./thing.js";
import { cutToOne, ZERO, type Vec2 } from "./vec2.js";
import { moveOf } from "./walk.js";
import { World } from "./world.js";

export interface ClientOptions extends ConnectionOptions {
    /** How far others are shown behind the newest snapshot, at the least. 2 by default. */
    interpolationTicks?: number;
    /** Whether others are shown further behind, and inputs are sent earlier, on an uneven network. True by default. */
    adaptsToJitter?: boolean;
    /** A thing that moves further than this at once is shown to jump. 400 by default. */
    snapDistance?: number;
    /** A call that has had no answer for this long fails with TIMED_OUT. 30,000 by default, and 0 for no limit. */
    callTimeoutMs?: number;
}

export interface RoomRequest {
    type?: string;
    options?: Record<string, string>;
    mode?: C_JOIN_Mode;
    roomId?: string;
    isPrivate?: boolean;
    reserveFor?: bigint[];
}

export interface ClientCallbacks {
    /** Also after each resume. */
    welcome?(): void;
    /** Once for each attempt. Then comes `welcome` or `disconnected`. */
    reconnecting?(why: string): void;
    disconnected?(reason: Reason, text: string): void;
    /** Also when the server has moved the player. */
    joined?(room: Room): void;
    leftRoom?(text: string): void;
    /** For chat, and for what the server began. A request of your own rejects its promise. */
    refused?(reason: Reason, text: string): void;
    thingEntered?(thing: Thing): void;
    thingLeft?(thing: Thing): void;
    snapshot?(): void;
    /** A list, a map or a private component of this thing has come, changed or gone. */
    rows?(thing: Thing, collection: string): void;
    /** The player's party, invitations or queue have changed. */
    party?(party: Party): void;
    event?(name: string, fields: Fields): void;
    chat?(line: S_CHAT): void;
    /** A packet of the game's own: hand it to a generated `dispatch`. */
    packet?(id: number, body: Uint8Array): void;
}

const FIRST_ENGINE_ID = 60_000;
// After a longer frame the rest are not sent: the server would not apply them.
const MAX_INPUTS_AT_ONCE = 8;

/** A game's connection to a server. It connects as it is made; call `update` in each frame. */
export class Client {
    readonly world = new World();
    playerId = 0n;
    name = "";
    room?: Room;
    party = NO_PARTY;
    tickMs = 50;
    viewRadius = 0;
    roundTripMs = 0;
    serverTickCostMs = 0;

    private readonly connection: Connection;
    private readonly requests: Requests;
    private interpolator = new Interpolator(50, 0, 0);
    private inputClock = new InputClock(50);
    private readonly stepFunctions = new Map<string, PackedStepFunction>();
    private predictor = new Predictor(50, 0, this.stepFunctions);
    private incomingWalls: Wall[] = [];
    private lastInput = 0;
    private nextInputAtMs = 0;
    private steering = { move: ZERO, aim: 0, buttons: 0 };
    private tappedButtons = 0;

    constructor(
        private readonly options: ClientOptions,
        readonly callbacks: ClientCallbacks = {},
    ) {
        const handler = this.makeHandler();
        this.connection = new Connection(options, {
            packet: (id, body) => (id < FIRST_ENGINE_ID ? this.tell("packet", id, body) : dispatch(handler, id, body)),
            lost: (willRetry, reason, text, stillWaits) => {
                if (!stillWaits) this.forget(text);
                if (willRetry) this.tell("reconnecting", text);
                else this.tell("disconnected", reason, text);
            },
        });
        this.requests = new Requests(this.connection);
    }

    get walls(): readonly Wall[] {
        return this.predictor.walls;
    }

    /** Only in a room on a 3D level, and once all of it has arrived. */
    get ground(): GroundShapes | undefined {
        return this.predictor.isGroundArriving ? undefined : this.predictor.ground?.shapes;
    }

    /**
     * For the option of that name, as after a reload of the page. It is a secret, and it changes with each connection.
     * It is empty when there is nothing to resume.
     */
    get resumeToken(): string {
        return this.connection.resumeToken;
    }

    get bytesReceived(): number {
        return this.connection.bytesReceived;
    }

    /** How far others are shown behind the newest snapshot now. */
    get interpolationTicks(): number {
        return this.interpolator.delayTicks;
    }

    /** How far the last snapshot was from what had been predicted. */
    get lastCorrection(): number {
        return this.predictor.lastCorrection;
    }

    disconnect(): void {
        this.connection.quit();
        this.forget("disconnected");
    }

    /** Each request rejects with an Error whose `cause` is the Reason. */
    async listRooms(type = "", filter: Record<string, string> = {}): Promise<Room[]> {
        return (await this.requests.ask((request) => encode.C_LIST_ROOMS({ request, type, filter }))).rooms;
    }

    async join(wanted: RoomRequest): Promise<Room> {
        return (await this.requests.ask((request) => encode.C_JOIN({ ...wanted, request }))).rooms[0] as Room;
    }

    /**
     * Makes a call of a service, such as `Shop.method.buy` from protoc-gen-es. After TIMED_OUT or CONNECTION_LOST, the
     * call may still have taken effect.
     */
    async call<Request extends DescMessage, Reply extends DescMessage>(
        method: DescMethodUnary<Request, Reply>,
        fields?: MessageInitShape<Request>,
    ): Promise<MessageShape<Reply>> {
        const name = `${method.parent.typeName}/${method.name}`;
        if (method.methodKind !== "unary") throw failure(`${name} streams, which a call cannot`, Reason.BAD_REQUEST);
        const { body } = await this.sendCall(name, () => toBinary(method.input, create(method.input, fields)));
        try {
            return fromBinary(method.output, body);
        } catch {
            throw failure(`a ${method.output.typeName} does not parse`, Reason.BAD_REQUEST);
        }
    }

    /** The same with a name such as "rpg.Shop/Buy", and with the request and the reply as serialised messages. */
    async callByName(name: string, body: Uint8Array): Promise<Uint8Array> {
        // A copy, since a packet's bytes are only a view.
        return (await this.sendCall(name, () => body)).body.slice();
    }

    /** The name is that of a player or of a queue, as the action needs. */
    async changeParty(action: C_PARTY_Action, name = ""): Promise<void> {
        await this.requests.ask((request) => encode.C_PARTY({ request, action, name }));
    }

    /** Gives all the account's characters, oldest first. To play one, connect with its name in the login. */
    async manageCharacters(action: C_CHARACTERS_Action, name = ""): Promise<NamedPlayer[]> {
        return (await this.requests.ask((request) => encode.C_CHARACTERS({ request, action, name }))).characters;
    }

    /**
     * For a guest, who keeps their character and their place in the room. The login must lead to an account that has no
     * character yet, as "register" does. `playerId` and `name` change with no `welcome`, and `joined` comes again.
     */
    async becomeAccount(login: Login): Promise<void> {
        await this.requests.ask((request) => encode.C_BECOME_ACCOUNT({ ...login, request }));
        this.connection.changeLogin(login);
    }

    /** Once welcomed. */
    async changePassword(oldPassword: string, newPassword: string): Promise<void> {
        // The welcome names the character and not the account, and the server adds a number to a name that is taken.
        const { character, name: account } = this.options.login ?? {};
        const name = character && account ? account : this.name.split("#")[0];
        await this.requests.ask((request) => encode.C_CHANGE_PASSWORD({ request, name, oldPassword, newPassword }));
        this.connection.changeLogin({ method: "password", name, secret: newPassword, character });
    }

    leave(): void {
        this.connection.send(encode.C_LEAVE());
    }

    say(text: string, scope = ChatScope.CHAT_ROOM, to = ""): void {
        this.connection.send(encode.C_CHAT({ text, scope, to }));
    }

    /** A frame from a generated `encode`. */
    sendPacket(frame: Uint8Array): void {
        this.connection.send(frame);
    }

    /** What the player is doing, from now on. A button that is down for less than a tick is still sent. */
    steer(move: Vec2, aimDegrees: number, buttons = 0): void {
        const { x, y } = cutToOne(move);
        this.steering = {
            move: { x: Math.round(x * 1000) || 0, y: Math.round(y * 1000) || 0 },
            aim: ((aimDegrees % 360) + 360) % 360 || 0,
            buttons: buttons >>> 0,
        };
        this.tappedButtons |= buttons;
    }

    /**
     * Tells the client of a step function, which it then predicts with in each room whose type has the same state. It
     * calls `makeInput` from `update`, once for each input that it sends there.
     */
    predict<Input extends DescMessage, State extends DescMessage>(
        step: StepFunction<Input, State>,
        makeInput: () => MessageInitShape<Input>,
    ): void {
        this.stepFunctions.set(step.state.typeName, pack(step, makeInput));
    }

    /** That function's state after the last input, as for showing a cooldown. It is empty in a room with another. */
    predictedState<State extends DescMessage>(type: State): MessageShape<State> {
        const { ownStep, state } = this.predictor;
        return ownStep?.function === type.typeName ? fromBinary(type, state) : create(type);
    }

    /** Sends the inputs that are due, and moves the picture on. */
    update(nowMs = performance.now()): void {
        if (this.world.tick === 0) return;
        this.interpolator.advance(nowMs);
        this.nextInputAtMs = Math.max(this.nextInputAtMs, nowMs - this.tickMs * (MAX_INPUTS_AT_ONCE - 1));
        for (; this.nextInputAtMs <= nowMs; this.nextInputAtMs += this.tickMs) {
            this.sendInput();
            this.inputClock.sentAtMs = nowMs;
        }
        this.predictor.advance(nowMs, 1 - (this.nextInputAtMs - nowMs) / this.tickMs);
    }

    /** Predicted for the player's own character, and interpolated for the rest. */
    placementOf(thing: Thing): Placement {
        const interpolated = this.interpolator.placementOf(thing);
        if (thing.id !== this.world.own.thing || !this.predictor.isSteering) return interpolated;
        // A height that no step changes is one that the server's scripts move, and is shown as another thing's is.
        const { shown, ownStep } = this.predictor;
        return { ...shown, height: ownStep ? shown.height : interpolated.height, rotation: this.steering.aim };
    }

    // A fault of the game's must not pass for one of the server's.
    private tell<Name extends keyof ClientCallbacks>(
        name: Name,
        ...given: Parameters<Required<ClientCallbacks>[Name]>
    ): void {
        try {
            const callback = this.callbacks[name];
            if (callback) Reflect.apply(callback, this.callbacks, given);
        } catch (error) {
            console.error(error);
        }
    }

    // The body is made inside the request, so that one which cannot be serialised rejects with BAD_REQUEST.
    private sendCall(name: string, makeBody: () => Uint8Array): Promise<Answer> {
        return this.requests.ask(
            (request) => encode.C_CALL({ request, name, body: makeBody(), lastTick: this.world.tick }),
            this.options.callTimeoutMs ?? 30_000,
        );
    }

    private sendInput(): void {
        const gameInput = this.predictor.makeGameInput();
        const { move } = this.steering;
        const aim = Math.round(this.steering.aim * 100) % 36_000;
        const buttons = (this.steering.buttons | this.tappedButtons) >>> 0;
        const sequence = ++this.lastInput;
        const shown = this.interpolator.shownTick;
        this.connection.send(
            encode.C_INPUT({
                sequence,
                moveX: move.x,
                moveY: move.y,
                aim,
                buttons,
                viewTick: Math.floor(shown),
                viewFraction: Math.floor((shown % 1) * 256),
                gameInput,
            }),
        );
        this.tappedButtons = 0;
        this.predictor.step({ sequence, move: moveOf(move), aimDegrees: aim / 100, buttons, gameInput });
    }

    private forget(why: string, keptRequest = 0): void {
        this.changeRoom(undefined);
        this.changePartyTo(NO_PARTY);
        this.lastInput = 0;
        this.requests.loseAll(why, keptRequest);
    }

    private changePartyTo(party: Party): void {
        if (isSameParty(party, this.party)) return;
        this.party = party;
        this.tell("party", party);
    }

    private changeRoom(room: Room | undefined): void {
        const { snapDistance = 400, interpolationTicks = 2, adaptsToJitter = true } = this.options;
        for (const thing of this.world.clear()) this.tell("thingLeft", thing);
        this.room = room;
        this.incomingWalls = [];
        this.interpolator = new Interpolator(this.tickMs, interpolationTicks, snapDistance, adaptsToJitter);
        this.inputClock = new InputClock(this.tickMs);
        this.predictor = new Predictor(this.tickMs, snapDistance, this.stepFunctions);
    }

    private takeSnapshot(apply: () => { entered: Thing[]; left: Thing[] }, ownStep?: OwnStep): void {
        const nowMs = performance.now();
        if (this.world.tick === 0) this.nextInputAtMs = nowMs;
        if (this.options.adaptsToJitter ?? true)
            this.nextInputAtMs += this.inputClock.noteSnapshot(nowMs, this.roundTripMs);
        const { entered, left } = apply();
        this.interpolator.add(this.world, nowMs);
        if (ownStep) this.predictor.noteOwnStep(ownStep);
        this.predictor.reconcile(this.world.own, this.world.lastInput);
        for (const thing of left) this.tell("thingLeft", thing);
        for (const thing of entered) this.tell("thingEntered", thing);
        this.tell("snapshot");
    }

    private makeHandler(): EngineHandler {
        return {
            S_SCHEMA: (schema) => (this.world.schema = schema),
            S_WELCOME: (welcome) => {
                ({ playerId: this.playerId, name: this.name } = welcome);
                const urls = welcome.servers.map((server) => server.url);
                const isNews = this.connection.welcome(welcome.resumeToken, urls);
                // An S_PARTY follows only if it has something to show.
                this.changePartyTo(NO_PARTY);
                if (isNews) this.tell("welcome");
            },
            S_REDIRECT: ({ server, ticket, request }) => {
                const wasWelcomed = this.connection.isWelcomed;
                this.connection.follow(server?.url ?? "", ticket);
                if (wasWelcomed) this.forget("moved to another server", request);
            },
            S_GOODBYE: ({ reason, text }) => this.connection.lose(reason, text),
            S_PONG: ({ clientTimeUs, tickCostUs }) => {
                const trip = performance.now() - Number(clientTimeUs) / 1000;
                this.roundTripMs += (trip - this.roundTripMs) / (this.roundTripMs === 0 ? 1 : 4);
                this.serverTickCostMs = tickCostUs / 1000;
            },
            S_ROOM_LIST: ({ request, rooms, more }) => {
                this.requests.addRooms(request, rooms);
                if (!more) this.requests.answer(request);
            },
            S_JOINED: ({ request, room, tickPeriodNs, viewRadius }) => {
                if (!room || tickPeriodNs < 100_000n) throw new Error("the server sent a bad room");
                this.tickMs = Number(tickPeriodNs) / 1e6;
                this.viewRadius = viewRadius;
                this.changeRoom(room);
                this.requests.answer(request, { rooms: [room] });
                this.tell("joined", room);
            },
            S_DONE: ({ request }) => this.requests.answer(request),
            S_REPLY: ({ request, body }) => this.requests.answer(request, { body }),
            S_CHARACTERS: ({ request, characters }) => this.requests.answer(request, { characters }),
            S_REFUSED: ({ request, reason, text }) => {
                if (request === 0) this.tell("refused", reason, text);
                else this.requests.refuse(request, reason, text);
            },
            S_PARTY: ({ members, invitedBy, queue }) => this.changePartyTo({ members, invitedBy, queue }),
            S_LEFT: ({ text }) => {
                this.changeRoom(undefined);
                this.tell("leftRoom", text);
            },
            S_WALLS: ({ walls, skin, more }) => {
                this.incomingWalls.push(...walls);
                if (!more) Object.assign(this.predictor, { walls: this.incomingWalls.splice(0), skin });
            },
            S_GROUND: (part) => this.predictor.addGround(part),
            S_SNAPSHOT: (snapshot) => this.takeSnapshot(() => this.world.apply(snapshot), snapshot.ownStep),
            S_PACKED_SNAPSHOT: (snapshot) =>
                this.takeSnapshot(() => this.world.applyPacked(snapshot), snapshot.ownStep),
            // Only a client with a UDP lane is told to wait.
            S_WAIT: () => undefined,
            S_ROWS: (rows) => {
                for (const [thing, collection] of this.world.applyRows(rows)) this.tell("rows", thing, collection);
            },
            S_EVENT: (event) => this.tell("event", ...this.world.readEvent(event)),
            S_CHAT: (line) => this.tell("chat", line),
        };
    }
}
