// The server's WebSocket and files, against the package ws and Node's HTTP client.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { get as getSecurely } from "node:https";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import WebSocket from "ws";
import { encode, FrameReader, PacketId } from "../dist/index.js";
import { BACKENDS, folder, startServer, waitFor } from "./support.js";

const hello = encode.C_HELLO({ protocolVersion: 1, name: "미나" });

async function open(t, server, options) {
    const socket = new WebSocket(server.url, options);
    const [frames, ids] = [new FrameReader(), []];
    socket.on("message", (bytes) => ids.push(...[...frames.feed(bytes)].map(([id]) => id)));
    t.after(() => socket.terminate());
    await once(socket, "open");
    return Object.assign(socket, { gets: (id) => waitFor(() => ids.includes(id), `packet ${id}`) });
}

async function closeCodeAfter(socket, act) {
    act(socket);
    return (await once(socket, "close"))[0];
}

for (const backend of BACKENDS) {
    test(`${backend}: messages may be cut anywhere, with pings between the pieces`, async (t) => {
        const socket = await open(t, await startServer(t, { backend }));
        for (const [index, byte] of hello.entries()) {
            socket.send(Uint8Array.of(byte), { fin: index % 5 === 4 || index === hello.length - 1 });
            socket.ping(`${index}`);
            assert.equal(String((await once(socket, "pong"))[0]), `${index}`);
        }
        await socket.gets(PacketId.S_WELCOME);
        socket.send(
            Buffer.concat([encode.C_CHAT({ text: "x".repeat(60_000) }), encode.C_JOIN({ request: 1, type: "town" })]),
        );
        await socket.gets(PacketId.S_REFUSED);
        await socket.gets(PacketId.S_SNAPSHOT);
        assert.equal(await closeCodeAfter(socket, (it) => it.close(1000)), 1000);
    });

    test(`${backend}: a bad message ends its own connection, with the code for it`, async (t) => {
        const server = await startServer(t, { backend });
        const witness = await open(t, server);
        assert.equal(await closeCodeAfter(await open(t, server), (it) => it.send(Buffer.alloc(128 * 1024 + 1))), 1009);
        assert.equal(await closeCodeAfter(await open(t, server), (it) => it.send("text")), 1003);
        assert.equal(await closeCodeAfter(await open(t, server), (it) => it.send(hello, { mask: false })), 1002);
        witness.send(hello);
        await witness.gets(PacketId.S_WELCOME);
    });

    test(`${backend}: it works within TLS`, async (t) => {
        const flags =
            "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
        execFileSync("openssl", flags.split(" "), { cwd: folder, stdio: "ignore" });
        const server = await startServer(t, { backend, "tls-cert-file": "cert.pem", "tls-key-file": "key.pem" });
        assert.match(server.url, /^https:/);
        const ca = readFileSync(`${folder}/cert.pem`);
        const [script] = await once(getSecurely(`${server.url}main.js`, { ca }), "response");
        assert.ok(
            (await buffer(script)).equals(readFileSync(`${process.env.TICKROOM_BIN}/../share/tickroom/web/main.js`)),
        );
        const socket = await open(t, server, { ca });
        socket.send(hello);
        await socket.gets(PacketId.S_WELCOME);
    });
}

test("only its own page and the allowed origins may connect", async (t) => {
    const server = await startServer(t, { "allowed-origins": "https://friend.example" });
    await open(t, server, { origin: server.url.slice(0, -1) });
    await open(t, server, { origin: "https://friend.example" });
    await assert.rejects(open(t, server, { origin: "https://stranger.example" }), /403/);
    await assert.rejects(
        open(t, server, { origin: "http://rebound.example", headers: { host: "rebound.example" } }),
        /403/,
    );
});

test("no path leads outside the page's files", async (t) => {
    const server = await startServer(t);
    // It reads to the end, since Wine may leave the connection of a killed server open.
    const statusOf = async (path) => {
        const [response] = await once(get(server.url, { path, agent: false }), "response");
        await buffer(response);
        return response.statusCode;
    };
    for (const path of ["/", "/main.js?v=2"]) assert.equal(await statusOf(path), 200);
    for (const up of ["/../", "/%2e%2e/", "/..%2f", "/..\\", "//../"])
        assert.equal(await statusOf(`${up}assets/town.tmj`), 404);
});
