// The library against a cluster. The variables name its databases.
import assert from "node:assert/strict";
import test from "node:test";
import WebSocket from "ws";
import { adminUrlOf, connect, startServer, waitFor } from "./support.js";

const FLAGS = {
    database: process.env.TICKROOM_TEST_DATABASE,
    redis: process.env.TICKROOM_TEST_REDIS,
    "lease-s": 3,
    "save-period-s": 0.1,
    "admin-port": 0,
};
const BY_ID = 3;

// A server that has just started is not yet known to the others. One that stops without knowing of another cannot
// redirect its clients, and hangs up on them instead.
async function waitUntilAllHaveMet(servers) {
    for (const server of servers) {
        const list = `${await adminUrlOf(server)}servers`;
        const serving = async () => (await (await fetch(list)).json()).filter((it) => it.state === "serving");
        await waitFor(async () => (await serving()).length === servers.length, "the servers to meet");
    }
}

test("a client follows a join, a stop and a death, from the page of one server", async (t) => {
    const servers = [];
    while (servers.length < 3) servers.push(await startServer(t, FLAGS));
    await waitUntilAllHaveMet(servers);
    const heard = [];
    const dialled = [];
    const openSocket = (url) => {
        dialled.push(new URL(url).port);
        return new WebSocket(url, { origin: new URL(servers[2].url).origin });
    };
    const callbacks = {
        welcome: () => heard.push("welcome"),
        reconnecting: () => heard.at(-1) === "reconnecting" || heard.push("reconnecting"),
        joined: (room) => heard.push(room.id),
    };
    const current = () => servers.find((server) => server.flags["http-port"] === dialled.at(-1));
    const hear = async (...expected) => {
        await waitFor(() => heard.length >= expected.length && client.world.tick > 0, expected.join());
        assert.deepEqual(heard.splice(0), expected);
    };

    const room = await connect(t, servers[0]).join({ type: "town" });
    const client = connect(t, servers[2], { openSocket }, callbacks);
    assert.equal((await client.join({ mode: BY_ID, roomId: room.id })).id, room.id);
    await hear("welcome", room.id);
    assert.equal(current(), servers[0]);
    const id = client.playerId;

    current().child.kill("SIGTERM");
    await hear(room.id);

    const tick = client.world.tick;
    await waitFor(() => client.world.tick > tick + 20, "the new token to be saved");
    current().child.kill("SIGKILL");
    await hear("reconnecting", "welcome", room.id);
    assert.equal(client.playerId, id);
});
