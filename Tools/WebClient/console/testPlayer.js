/** @import {Api} from "./api.js" */
/** @import {Controls, PlayerEvent, TestPlayerStatus} from "./types.js" */
import { apiPath, isNotFound } from "./api.js";
import { Poller } from "./poller.js";

const STORAGE_KEY = "tickroom.testPlayer";
const MOST_EVENTS = 200;
const WATCHED_PERIOD_MS = 100;
/** Often enough that the server does not take the player for abandoned. */
const IDLE_PERIOD_MS = 5000;

/**
 * This tab's test player, who lives in the server. It stays while the user looks at other screens, and across a reload.
 * It dispatches "change".
 */
export class TestPlayer extends EventTarget {
    /** Undefined until the first answer about a player. @type {TestPlayerStatus | undefined} */
    status;
    /** @type {PlayerEvent[]} */
    events = [];
    /** Why the last sync failed. @type {unknown} */
    failure;
    /** Gives the steering, while the playground is open. @type {(() => Controls) | undefined} */
    #readControls;
    #key = sessionStorage.getItem(STORAGE_KEY) ?? "";
    #api;
    #poller;

    /** @param {Api} api @param {AbortSignal} signal */
    constructor(api, signal) {
        super();
        this.#api = api;
        const onError = (/** @type {unknown} */ error) => {
            this.failure = error;
            this.dispatchEvent(new Event("change"));
        };
        this.#poller = new Poller(signal, () => this.#sync(), onError, { runsHidden: true });
    }

    /** Whether there is a player who has not gone. */
    get exists() {
        return this.#key !== "";
    }

    /**
     * Steers by these controls until the signal is aborted.
     * @param {() => Controls} read
     * @param {AbortSignal} signal
     */
    steerBy(read, signal) {
        this.#readControls = read;
        this.syncNow();
        signal.addEventListener("abort", () => {
            this.#readControls = undefined;
            this.syncNow();
        });
    }

    syncNow() {
        this.#poller.wake();
    }

    /** @param {string} name */
    async create(name) {
        /** @type {{key: string}} */
        const { key } = await this.#api.post(apiPath(["playground", "players"]), { name });
        this.status = undefined;
        this.events = [];
        this.#setKey(String(key));
        this.syncNow();
    }

    /** The outcome comes as an event. @param {"join" | "send" | "call"} verb @param {object} body */
    async request(verb, body) {
        await this.#post(verb, body);
        this.syncNow();
    }

    async quit() {
        await this.#post("quit", {});
        this.#setKey("");
    }

    /** @template Answer @param {string} verb @param {object} body @returns {Promise<Answer>} */
    #post(verb, body) {
        return this.#api.post(apiPath(["playground", "players", this.#key, verb]), body);
    }

    /** @param {string} key */
    #setKey(key) {
        this.#key = key;
        sessionStorage.setItem(STORAGE_KEY, key);
        this.dispatchEvent(new Event("change"));
    }

    async #sync() {
        const key = this.#key;
        if (!key) return Infinity;
        const controls = this.#readControls?.() ?? { move_x: 0, move_y: 0, aim: 0, buttons: 0 };
        const after = this.events.at(-1)?.n ?? 0;
        /** @type {TestPlayerStatus} */
        const status = await this.#post("sync", { ...controls, after }).catch((error) => {
            if (!isNotFound(error)) throw error;
            const text = "The server no longer has this test player.";
            return {
                state: "gone",
                id: "",
                name: "",
                room: null,
                events: [{ n: after + 1, kind: "error", name: "", text }],
            };
        });
        if (key !== this.#key) return 0;
        this.failure = undefined;
        this.status = status;
        if (status.events.length > 0) this.events = [...this.events, ...status.events].slice(-MOST_EVENTS);
        if (status.state === "gone") this.#setKey("");
        else this.dispatchEvent(new Event("change"));
        return this.#readControls && !document.hidden ? WATCHED_PERIOD_MS : IDLE_PERIOD_MS;
    }
}
