/** @import {Api} from "./api.js" */
/** @import {ClusterServer, Overview, PacketTraffic} from "./types.js" */
import { apiPath } from "./api.js";
import { Poller } from "./poller.js";

const PERIOD_MS = 1000;
export const HISTORY_MS = 15 * 60_000;

/**
 * @typedef {object} Sample The server between two answers. The tick times are undefined if no room ticked.
 * @property {number} at By Date.now().
 * @property {boolean} followsGap Whether the server was away just before.
 * @property {number} players
 * @property {number} connections
 * @property {number} rooms
 * @property {number} saveLagMs
 * @property {number | undefined} meanTickMs
 * @property {number | undefined} p99TickMs
 * @property {number} cores
 * @property {number} bytesIn A second.
 * @property {number} bytesOut A second.
 * @property {ClusterServer[]} servers
 */

/** Watches the server for as long as one is signed in, so that plots keep their history. It dispatches "change". */
export class Vitals extends EventTarget {
    /** @type {Sample[]} */
    samples = [];
    /** @type {ClusterServer[]} */
    servers = [];
    /** Each figure is for one second. @type {PacketTraffic[]} */
    packetRates = [];
    /** Why the last request failed. @type {unknown} */
    failure;
    /** The answer that the next is compared with. @type {Overview | undefined} */
    #baseline;
    #followsGap = false;
    #poller;

    /** @param {Api} api @param {Overview} overview @param {AbortSignal} signal */
    constructor(api, overview, signal) {
        super();
        this.overview = overview;
        const onError = (/** @type {unknown} */ error) => {
            this.failure = error;
            this.#baseline = undefined;
            this.#followsGap = true;
            this.dispatchEvent(new Event("change"));
        };
        this.#poller = new Poller(signal, () => this.#ask(api), onError, { runsHidden: true });
    }

    refresh() {
        this.#poller.wake();
    }

    /** Calls the listener now, and after each answer. @param {() => void} listener @param {AbortSignal} signal */
    watch(listener, signal) {
        this.addEventListener("change", listener, { signal });
        listener();
    }

    /** @param {Api} api */
    async #ask(api) {
        [this.overview, this.servers] = await Promise.all([api.get(apiPath(["overview"])), api.get("../servers")]);
        this.failure = undefined;
        const [before, now] = [this.#baseline, this.overview];
        if (before && (now.time_s <= before.time_s || now.ticks < before.ticks || now.cpu_s < before.cpu_s)) {
            // The totals fell, so the server has restarted.
            this.#followsGap = true;
        } else if (before) {
            this.#addSample(before, now);
            this.packetRates = packetRates(before, now);
        }
        this.#baseline = now;
        this.dispatchEvent(new Event("change"));
        return before ? PERIOD_MS : PERIOD_MS / 4;
    }

    /** @param {Overview} before @param {Overview} now */
    #addSample(before, now) {
        const at = Date.now();
        const seconds = now.time_s - before.time_s;
        const ticks = now.ticks - before.ticks;
        const counts = now.tick_counts.map((count, index) => count - (before.tick_counts[index] ?? 0));
        this.samples = this.samples.filter((sample) => sample.at > at - HISTORY_MS);
        this.samples.push({
            at,
            followsGap: this.#followsGap,
            players: now.players,
            connections: now.connections,
            rooms: now.rooms,
            saveLagMs: now.save_lag_s * 1000,
            meanTickMs: ticks > 0 ? ((now.tick_s - before.tick_s) * 1000) / ticks : undefined,
            p99TickMs: quantile(0.99, now.tick_bounds_ms, counts),
            cores: (now.cpu_s - before.cpu_s) / seconds,
            bytesIn: Math.max(0, now.bytes_in - before.bytes_in) / seconds,
            bytesOut: Math.max(0, now.bytes_out - before.bytes_out) / seconds,
            servers: this.servers,
        });
        this.#followsGap = false;
    }
}

/**
 * An estimate, which takes a bucket's values to be evenly spread.
 * @param {number} share
 * @param {number[]} bounds
 * @param {number[]} counts
 */
function quantile(share, bounds, counts) {
    let rank = share * counts.reduce((sum, count) => sum + count, 0);
    for (const [index, count] of counts.entries()) {
        const low = bounds[index - 1] ?? 0;
        if (count > 0 && rank <= count) return low + (((bounds[index] ?? low) - low) * rank) / count;
        rank -= count;
    }
    return undefined;
}

/** @param {Overview} before @param {Overview} now @returns {PacketTraffic[]} */
function packetRates(before, now) {
    const earlier = new Map(before.packets.map((packet) => [packet.id, packet]));
    return now.packets.map((packet) => {
        /** @param {Exclude<keyof PacketTraffic, "id" | "name">} total */
        const rate = (total) => (packet[total] - (earlier.get(packet.id)?.[total] ?? 0)) / (now.time_s - before.time_s);
        return {
            ...packet,
            packets_in: rate("packets_in"),
            packets_out: rate("packets_out"),
            bytes_in: rate("bytes_in"),
            bytes_out: rate("bytes_out"),
        };
    });
}
