// Starts the built programs on loopback. CTest says where they are, and under which emulator they run.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import WebSocket from "ws";
import { Client, PacketId } from "../dist/index.js";

const emulator = (process.env.TICKROOM_EMULATOR ?? "").split(" ").filter(Boolean);
const isWindows = emulator.length > 0 || process.platform === "win32";
const usualBackends = isWindows ? "iocp" : process.platform === "linux" ? "uring asio" : "asio";
export const BACKENDS = (process.env.TICKROOM_BACKENDS || usualBackends).split(" ");
/** The options of a test that asks a server to stop. */
export const NEEDS_SIGTERM = { skip: process.platform === "win32" && "on Windows, Node.js can only kill a process" };
export const folder = mkdtempSync(join(tmpdir(), "tickroom-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

function command(program, flags) {
    const [first, ...rest] = [
        ...emulator,
        join(process.env.TICKROOM_BIN, program + (isWindows ? ".exe" : "")),
        ...flags,
    ];
    return [first, rest.map(String)];
}

export async function waitFor(condition, what) {
    for (const deadline = Date.now() + 60_000; ; await pause(10)) {
        const result = await condition();
        if (result) return result;
        assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
    }
}

/** It ends with the test. */
export function start(t, program, ...flags) {
    const child = spawn(...command(program, flags), { cwd: folder });
    const running = { child, output: "", exited: once(child, "exit") };
    for (const stream of [child.stdout, child.stderr])
        stream.setEncoding("utf8").on("data", (text) => (running.output += text));
    t.after(() => {
        child.kill("SIGKILL");
        for (const stream of [child.stdout, child.stderr]) stream.destroy();
        assert.doesNotMatch(running.output, /Sanitizer|runtime error/);
        return running.exited;
    });
    return running;
}

let servers = 0;
export async function startServer(t, flags = {}, program = "GameServer") {
    const all = { port: 0, "http-port": 0, "admin-port": "off", "data-dir": `data-${++servers}`, ...flags };
    const server = start(t, program, ...Object.entries(all).flatMap(([key, value]) => [`--${key}`, value]));
    const find = (pattern) =>
        waitFor(
            () => pattern.exec(server.output) ?? assert.equal(server.child.exitCode, null, server.output),
            "the server",
        );
    const [, port] = await find(/listening on 127\.0\.0\.1:(\d+)\s/);
    const [, url, httpPort] = await find(/play at (https?:\/\/127\.0\.0\.1:(\d+)\/)/);
    return Object.assign(server, { url, port, flags: { ...all, port, "http-port": httpPort } });
}

/** The URL of a server's admin port, which is off unless its flags say otherwise. */
export async function adminUrlOf(server) {
    const [, url] = await waitFor(() => /admin at (http:\/\/127\.0\.0\.1:\d+\/)/.exec(server.output), "the admin port");
    return url;
}

/** The lines that WebPeer prints for this input. */
export function askNative(mode, input) {
    writeFileSync(join(folder, mode), input);
    return execFileSync(...command("WebPeer", [mode, mode]), { cwd: folder, encoding: "utf8", maxBuffer: 1 << 26 })
        .trimEnd()
        .split(/\r?\n/);
}

/** A client that is updated about every 10 ms, and then calls its onFrame. */
export function connect(t, server, options = {}, callbacks = {}) {
    const client = new Client({ url: server.url, openSocket: (url) => new WebSocket(url), ...options }, callbacks);
    const frames = setInterval(() => {
        const now = performance.now();
        client.update(now);
        client.onFrame?.(now);
    }, 10);
    t.after(() => {
        clearInterval(frames);
        client.disconnect();
    });
    return client;
}

// A room drops the inputs that come faster than it ticks, and on a busy machine it skips ticks. So each snapshot lets
// the client's clock move on by a little less than a tick.
const MS_FOR_A_SNAPSHOT = 45;

/**
 * A client that hears the server late, on a mocked clock. In a room that clock waits for the server, so a busy machine
 * shows neither as a jerk nor as a correction. It moves on by one frame after each call of `onFrame`.
 */
export function connectWithDelay(t, server, { delayMs, frameMs, onFrame }, callbacks = {}) {
    let now = 0;
    let allowedMs = 0;
    t.mock.method(performance, "now", () => now);
    const delayed = [];
    const openSocket = (url) => {
        const real = new WebSocket(url);
        const late = { send: (bytes) => real.send(bytes), close: () => real.close() };
        real.binaryType = "arraybuffer";
        real.onopen = () => late.onopen();
        real.onerror = () => undefined;
        let unread = Buffer.alloc(0);
        real.onmessage = ({ data }) => {
            unread = Buffer.concat([unread, Buffer.from(data)]);
            while (unread.length >= 4 && unread.length >= unread.readUInt16LE(0)) {
                if (unread.readUInt16LE(2) === PacketId.S_PACKED_SNAPSHOT)
                    allowedMs = Math.min(allowedMs + MS_FOR_A_SNAPSHOT, 2 * MS_FOR_A_SNAPSHOT);
                const packet = Uint8Array.from(unread.subarray(0, unread.readUInt16LE(0)));
                unread = unread.subarray(packet.length);
                delayed.push({ at: now + delayMs, deliver: () => late.onmessage?.({ data: packet.buffer }) });
            }
        };
        return late;
    };
    const client = connect(t, server, { openSocket }, callbacks);
    client.onFrame = () => {
        if (client.world.tick > 0) {
            if (allowedMs < frameMs) return;
            allowedMs -= frameMs;
        }
        onFrame();
        now += frameMs;
        // One packet at a time, since each snapshot shifts the client's next input a little.
        if (delayed[0]?.at <= now) delayed.shift().deliver();
    };
    return client;
}
