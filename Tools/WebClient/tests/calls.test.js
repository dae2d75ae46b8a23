import assert from "node:assert/strict";
import { test } from "node:test";
import WebSocket from "ws";
import { Reason } from "../dist/index.js";
import { connect, waitFor } from "./support.js";
import { Desk, startWebGame, Vault } from "./webGame.js";

test("a call gets its reply or the reason why not, in a room and outside one", async (t) => {
    const client = connect(t, await startWebGame(t));
    assert.equal((await client.call(Desk.method.echo, { text: "안녕" })).text, "안녕");
    await assert.rejects(client.call(Desk.method.refuse, { text: "too poor" }), {
        message: "too poor",
        cause: Reason.DENIED,
    });
    await assert.rejects(
        client.call(Desk.method.throw, { text: "a secret" }),
        (error) => error.cause === Reason.FAILED && !error.message.includes("secret"),
    );
    await assert.rejects(client.call(Vault.method.setGold), /room/);

    await client.join({ type: "vault" });
    assert.equal((await client.call(Vault.method.setGold, { amount: 7n })).amount, 7n);
    await assert.rejects(client.call(Vault.method.pack, { dropFirst: 1 }), /not so many/);
});

test("a call by name takes and gives bytes", async (t) => {
    const client = connect(t, await startWebGame(t));
    const words = Uint8Array.of(0x0a, 2, 0x68, 0x69);
    assert.deepEqual(await client.callByName("web.Desk/Echo", words), words);
    await assert.rejects(client.callByName("web.Desk/Refuse", words), { message: "hi", cause: Reason.DENIED });
});

test("a call that cannot be sent is refused, and the session goes on", async (t) => {
    const client = connect(t, await startWebGame(t));
    await assert.rejects(client.call(Desk.method.echo, { text: "x".repeat(70_000) }), { cause: Reason.BAD_REQUEST });
    await assert.rejects(client.call({ ...Desk.method.echo, methodKind: "server_streaming" }), /streams/);
    assert.equal((await client.call(Desk.method.echo, { text: "still here" })).text, "still here");
});

test("an open call fails when the line drops, and one that is made meanwhile waits for the resume", async (t) => {
    let socket;
    const client = connect(t, await startWebGame(t), { openSocket: (url) => (socket = new WebSocket(url)) });
    const held = client.call(Desk.method.hold);
    await client.call(Desk.method.echo);
    socket.terminate();
    await assert.rejects(held, { cause: Reason.CONNECTION_LOST });
    assert.equal((await client.call(Desk.method.echo, { text: "back" })).text, "back");

    const last = client.call(Desk.method.hold);
    client.disconnect();
    await assert.rejects(last, { cause: Reason.CONNECTION_LOST });
    await assert.rejects(client.call(Desk.method.echo), { cause: Reason.CONNECTION_LOST });
});

test("the server's time limit ends a call", async (t) => {
    const client = connect(t, await startWebGame(t, { "call-timeout-s": 1 }), { callTimeoutMs: 0 });
    await assert.rejects(client.call(Desk.method.hold), { cause: Reason.TIMED_OUT });
});

test("the client's time limit ends a call, and the late answer is dropped", async (t) => {
    const refusals = [];
    const options = { callTimeoutMs: 50 };
    const client = connect(t, await startWebGame(t), options, { refused: (_, text) => refusals.push(text) });
    await client.listRooms();
    t.mock.timers.enable({ apis: ["setTimeout"] });
    const held = client.call(Desk.method.hold);
    t.mock.timers.tick(50);
    await assert.rejects(held, { message: /not answered/, cause: Reason.TIMED_OUT });
    await client.call(Desk.method.release);
    t.mock.timers.reset();
    assert.deepEqual(refusals, []);
});

test("a call that times out before the welcome is never sent", async (t) => {
    const server = await startWebGame(t);
    const sent = [];
    let letIn;
    const openSocket = (url) => {
        const real = new WebSocket(url);
        const slow = { send: (bytes) => real.send((sent[sent.length] = bytes)), close: () => real.close() };
        real.binaryType = "arraybuffer";
        real.onopen = () => (letIn = () => slow.onopen());
        real.onerror = () => undefined;
        real.onmessage = (event) => slow.onmessage?.(event);
        return slow;
    };
    const client = connect(t, server, { openSocket, callTimeoutMs: 1 });
    await assert.rejects(client.call(Desk.method.echo), { message: /not sent/, cause: Reason.TIMED_OUT });
    (await waitFor(() => letIn, "the socket"))();
    await client.listRooms();
    assert.ok(!Buffer.concat(sent).includes("web.Desk/Echo"));
});
