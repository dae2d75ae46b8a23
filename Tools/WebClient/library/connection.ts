import { encode } from "./generated/EngineHandler.js";
import { Reason } from "./generated/Tickroom_pb.js";

/** The part of a browser's WebSocket that is needed. The package ws has it too. */
export interface Socket {
    binaryType: string;
    onopen: SocketListener | null;
    onmessage: SocketListener | null;
    onclose: SocketListener | null;
    onerror: SocketListener | null;
    send(frame: Uint8Array): void;
    close(): void;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Each kind of socket has event classes of its own.
type SocketListener = (event: any) => void;

export interface Login {
    /** Empty for a guest; "register" or "password", with a password as the secret; "token"; or the game's own. */
    method?: string;
    name?: string;
    secret?: string;
    /** The name of one of the account's characters. Its first by default. */
    character?: string;
}

export interface ConnectionOptions {
    url: string;
    login?: Login;
    /** An earlier client's `resumeToken`. This one then starts as that one would have gone on after a drop. */
    resumeToken?: string;
    gameVersion?: string;
    /** For how long it tries to come back after a drop or a restart of the server. 60,000 by default. */
    resumeTimeoutMs?: number;
    /** For Node: (url) => new WebSocket(url), from the package ws. */
    openSocket?: (url: string) => Socket;
}

interface Listener {
    packet(id: number, body: Uint8Array): void;
    /** `stillWaits` is whether what was given to `send` since the last welcome has yet to go. */
    lost(willRetry: boolean, reason: Reason, text: string, stillWaits: boolean): void;
}

const PROTOCOL_VERSION = 1;
const PING_PERIOD_MS = 1000;
const SILENT_PINGS = 15;
const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 2000;
const MAX_WAITING = 256;
const MAX_REDIRECTS_IN_A_ROW = 8;

/** Cuts a stream into frames. */
export class FrameReader {
    private unread = new Uint8Array();

    *feed(bytes: Uint8Array): Generator<[id: number, body: Uint8Array]> {
        const joined = new Uint8Array(this.unread.length + bytes.length);
        joined.set(this.unread);
        joined.set(bytes, this.unread.length);
        for (this.unread = joined; this.unread.length >= 4;) {
            const header = new DataView(joined.buffer, this.unread.byteOffset);
            const size = header.getUint16(0, true);
            if (size < 4) throw new Error(`the server sent a frame of size ${size}`);
            if (size > this.unread.length) return;
            const body = this.unread.subarray(4, size);
            this.unread = this.unread.subarray(size);
            yield [header.getUint16(2, true), body];
        }
    }
}

/** Keeps a player logged in, over as many sockets as that takes. */
export class Connection {
    bytesReceived = 0;
    isWelcomed = false;
    resumeToken: string;
    private socket?: Socket;
    private login: Login;
    private hasPlayer: boolean;
    private hasQuit = false;
    private servers: string[] = [];
    private dialled = "";
    private nextServer = 0;
    private redirectsInARow = 0;
    private isMoving = false;
    private waiting: Uint8Array[] = [];
    private droppedAtMs?: number;
    private backoffMs = FIRST_BACKOFF_MS;
    private silentPings = 0;
    private retry?: ReturnType<typeof setTimeout>;
    private readonly pinger = setInterval(() => this.ping(), PING_PERIOD_MS);

    constructor(
        private readonly options: ConnectionOptions,
        private readonly listener: Listener,
    ) {
        this.login = options.login ?? {};
        this.resumeToken = options.resumeToken ?? "";
        this.hasPlayer = this.resumeToken !== "";
        this.retry = setTimeout(() => this.dial());
    }

    /** Before a welcome it waits. False if it will never be sent. */
    send(frame: Uint8Array): boolean {
        if (this.hasQuit || this.waiting.length === MAX_WAITING) return false;
        if (this.isWelcomed) this.socket?.send(frame);
        else this.waiting.push(frame);
        return true;
    }

    /** Takes back a frame that is waiting. False if it has gone. */
    withdraw(frame: Uint8Array): boolean {
        const index = this.waiting.indexOf(frame);
        if (index >= 0) this.waiting.splice(index, 1);
        return index >= 0;
    }

    /** False for one of which the game need not know: it ends a move between servers, or gives a guest their account. */
    welcome(resumeToken: string, servers: string[]): boolean {
        const isNews = !this.isMoving && !this.isWelcomed;
        this.isMoving = false;
        this.redirectsInARow = 0;
        this.servers = servers.filter((url) => url !== "");
        this.isWelcomed = this.hasPlayer = true;
        this.resumeToken = resumeToken;
        this.droppedAtMs = undefined;
        this.backoffMs = FIRST_BACKOFF_MS;
        this.changeLogin(this.login);
        for (const frame of this.waiting.splice(0)) this.send(frame);
        this.ping();
        return isNews;
    }

    /** How to log in again, if the resume token should fail. */
    changeLogin(login: Login): void {
        this.login = login.method === "register" ? { ...login, method: "password" } : login;
    }

    /** Goes on at another server of the cluster. */
    follow(url: string, ticket: string): void {
        if (url === "") return this.lose(Reason.NOT_FOUND, "that server has no WebSocket");
        if (++this.redirectsInARow > MAX_REDIRECTS_IN_A_ROW)
            return this.lose(Reason.BUSY, "the servers keep sending this client on");
        this.isMoving ||= this.isWelcomed;
        this.hangUp();
        this.dial(url, { method: "ticket", secret: ticket });
    }

    quit(): void {
        if (this.isWelcomed) this.send(encode.C_QUIT());
        this.hasQuit = true;
        this.resumeToken = "";
        this.hangUp();
        clearTimeout(this.retry);
        clearInterval(this.pinger);
    }

    lose(reason: Reason, text: string): void {
        const wasWelcomed = this.isWelcomed || this.isMoving;
        this.isMoving = false;
        this.redirectsInARow = 0;
        this.hangUp();
        const willRetry = this.shouldRetry(reason);
        if (willRetry) {
            this.retry = setTimeout(() => this.dial(), this.backoffMs * (0.5 + Math.random() / 2));
            this.backoffMs = Math.min(2 * this.backoffMs, LONGEST_BACKOFF_MS);
        } else {
            this.quit();
        }
        this.listener.lost(willRetry, reason, text, willRetry && !wasWelcomed);
    }

    private shouldRetry(reason: Reason): boolean {
        this.droppedAtMs ??= performance.now();
        if (!this.hasPlayer || performance.now() - this.droppedAtMs >= (this.options.resumeTimeoutMs ?? 60_000))
            return false;
        if ([Reason.CONNECTION_LOST, Reason.SHUTDOWN, Reason.BUSY].includes(reason)) return true;
        // An account can come back without its token; a guest would be somebody else.
        const mayLogIn =
            reason === Reason.DENIED && this.resumeToken !== "" && (this.login.method || "guest") !== "guest";
        this.resumeToken = "";
        return mayLogIn;
    }

    // In turn, and not the one that has just failed, which may keep a connection waiting.
    private nextServerToTry(): string {
        const others = [this.options.url, ...this.servers].filter((url) => url !== this.dialled);
        return others[this.nextServer++ % others.length] ?? this.options.url;
    }

    private dial(
        url = this.nextServerToTry(),
        login = this.resumeToken ? { method: "resume", secret: this.resumeToken } : this.login,
    ): void {
        this.dialled = url;
        let socket: Socket;
        try {
            socket = this.options.openSocket?.(url) ?? new WebSocket(url);
        } catch (error) {
            this.lose(Reason.BAD_REQUEST, String(error));
            return;
        }
        const frames = new FrameReader();
        this.socket = socket;
        this.silentPings = 0;
        socket.binaryType = "arraybuffer";
        socket.onopen = () =>
            socket.send(
                encode.C_HELLO({
                    protocolVersion: PROTOCOL_VERSION,
                    gameVersion: this.options.gameVersion,
                    packedSnapshots: true,
                    ...login,
                }),
            );
        socket.onerror = () => undefined;
        socket.onclose = () => this.lose(Reason.CONNECTION_LOST, "the connection was lost");
        socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
            this.bytesReceived += data.byteLength;
            this.silentPings = 0;
            try {
                for (const [id, body] of frames.feed(new Uint8Array(data))) {
                    if (this.socket === socket) this.listener.packet(id, body);
                }
            } catch (error) {
                this.lose(Reason.UNKNOWN, String(error));
            }
        };
    }

    private hangUp(): void {
        if (this.socket) this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
        this.socket?.close();
        this.socket = undefined;
        this.isWelcomed = false;
    }

    // It counts pings and not time, since a hidden tab's timers are slowed.
    private ping(): void {
        if (this.socket && ++this.silentPings > SILENT_PINGS)
            this.lose(Reason.CONNECTION_LOST, "the server has stopped answering");
        else if (this.isWelcomed)
            this.send(encode.C_PING({ clientTimeUs: BigInt(Math.round(performance.now() * 1000)) }));
    }
}
