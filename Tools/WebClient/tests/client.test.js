import assert from "node:assert/strict";
import { test } from "node:test";
import WebSocket from "ws";
import { JoinMode, Reason } from "../dist/index.js";
import { connect, connectWithDelay, startServer, waitFor } from "./support.js";

test("it lists rooms, is refused with a reason, and resumes after a drop", async (t) => {
    let socket;
    let welcomes = 0;
    const openSocket = (url) => (socket = new WebSocket(url));
    const client = connect(t, await startServer(t), { openSocket }, { welcome: () => ++welcomes });
    const room = await client.join({ type: "town" });
    assert.deepEqual(
        (await client.listRooms()).map(({ id }) => id),
        [room.id],
    );
    await assert.rejects(client.join({ mode: JoinMode.BY_ID, roomId: "none" }), { cause: Reason.NOT_FOUND });
    const { playerId } = client;
    socket.terminate();
    await waitFor(() => welcomes === 2 && client.world.tick > 0, "the resume");
    assert.deepEqual([client.playerId, client.room.id], [playerId, room.id]);
});

test("a new client goes on with an earlier one's resume token, and a spent token is denied", async (t) => {
    const server = await startServer(t);
    const first = connect(t, server);
    assert.equal(first.resumeToken, "");
    const room = await first.join({ type: "town" });
    const { resumeToken } = first;

    // Its first attempt fails, and it tries again as after a drop.
    let attempts = 0;
    const openSocket = (url) => new WebSocket(url, ++attempts === 1 ? { origin: "https://refused.example" } : {});
    const second = connect(t, server, { resumeToken, openSocket });
    await waitFor(() => second.world.lastInput > 0 && first.resumeToken === "", "the second to take over");
    assert.deepEqual([second.playerId, second.room.id], [first.playerId, room.id]);

    const reason = await new Promise((disconnected) => connect(t, server, { resumeToken }, { disconnected }));
    assert.equal(reason, Reason.DENIED);
});

test("a request waits through failed attempts, and is rejected once the client has ended", async (t) => {
    const server = await startServer(t);
    let [socket, attempts] = [undefined, 0];
    const openSocket = (url) =>
        (socket = new WebSocket(url, ++attempts === 2 ? { origin: "https://refused.example" } : {}));
    const client = connect(t, server, { openSocket });
    await client.join({ type: "town" });
    socket.terminate();
    await waitFor(() => !client.room, "the drop");
    assert.equal((await client.join({ type: "arena" })).type, "arena");
    client.disconnect();
    await assert.rejects(client.listRooms(), /no connection/);
});

test("a guest becomes an account in their room, changes its password, and comes back with that", async (t) => {
    let socket;
    let welcomes = 0;
    const server = await startServer(t, { "resume-grace-s": 0 });
    const client = connect(
        t,
        server,
        { openSocket: (url) => (socket = new WebSocket(url)) },
        { welcome: () => ++welcomes },
    );
    const room = await client.join({ type: "town" });
    await client.becomeAccount({ method: "register", name: "Mina", secret: "correct horse" });
    await assert.rejects(client.changePassword("wrong horse", "battery staple"), { cause: Reason.DENIED });
    await client.changePassword("correct horse", "battery staple");
    assert.deepEqual([client.name, client.room.id, welcomes], ["Mina", room.id, 1]);

    socket.terminate();
    await waitFor(() => welcomes === 2, "the login");
    assert.equal(client.name, "Mina");
});

test("a callback that throws does not end the session", async (t) => {
    const report = t.mock.method(console, "error", () => undefined);
    const client = connect(t, await startServer(t), {}, { welcome: () => assert.fail("the game's own fault") });
    await client.join({ type: "town" });
    assert.equal(report.mock.callCount(), 1);
});

test("its own character moves at once and evenly at 150 ms of delay", async (t) => {
    const FRAME_MS = 10;
    const server = await startServer(t);
    const places = [];
    const onFrame = () => {
        const own = client.world.things.get(client.world.own.thing);
        if (own) places.push(client.placementOf(own).x);
        if (places.length === 30) client.steer({ x: -1, y: 0 }, 0);
    };
    const client = connectWithDelay(t, server, { delayMs: 150, frameMs: FRAME_MS, onFrame });
    await client.join({ type: "town" });
    // From any spawn, this ends short of the pond.
    await waitFor(() => places.length > 105, "the walk");

    const stride = (client.world.own.speed * FRAME_MS) / 1000;
    const strides = places.slice(40, 105).map((x, index) => places[39 + index] - x);
    t.diagnostic(`frames moved ${Math.min(...strides)} to ${Math.max(...strides)}, where ${stride} is even`);
    assert.ok(client.roundTripMs >= 150);
    assert.ok(places[39] < places[29], "it moves within 100 ms");
    assert.ok(strides.every((it) => Math.abs(it - stride) < stride / 2));
});
