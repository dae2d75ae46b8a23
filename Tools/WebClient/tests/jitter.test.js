// The server here is a script on a mocked clock, so a minute of play takes no time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { create, toBinary } from "@bufbuild/protobuf";
import { Client, PacketId } from "../dist/index.js";
import { importSource } from "./importSource.js";

const messages = await importSource("library/generated/Tickroom_pb.ts");

const TICK_MS = 50;
const EVEN = () => 40;
// Every tenth snapshot is three ticks late, and holds up those behind it.
const UNEVEN = (tick) => (tick % 10 === 0 ? 190 : 40);

function frame(name, fields) {
    const schema = messages[`${name}Schema`];
    const body = toBinary(schema, create(schema, fields));
    const header = Buffer.alloc(4);
    header.writeUInt16LE(header.length + body.length, 0);
    header.writeUInt16LE(PacketId[name], 2);
    return Uint8Array.from([...header, ...body]).buffer;
}

/** Returns a function that plays for some seconds at the given delays, and gives `interpolationTicks` at each tick. */
async function enterRoom(t, options = {}) {
    let [nowMs, tick] = [0, 0];
    t.mock.method(performance, "now", () => nowMs);
    const socket = { send: () => undefined, close: () => undefined };
    let client;
    await new Promise((dialled) => {
        const openSocket = () => {
            dialled();
            return socket;
        };
        client = new Client({ url: "ws://127.0.0.1/", openSocket, ...options });
    });
    t.after(() => client.disconnect());
    const receive = (name, fields) => socket.onmessage({ data: frame(name, fields) });
    receive("S_WELCOME", { playerId: 1n, name: "Mina" });
    receive("S_JOINED", { room: { id: "1", type: "town" }, tickPeriodNs: BigInt(TICK_MS * 1e6) });

    return (seconds, delayMsOf) =>
        Array.from({ length: (seconds * 1000) / TICK_MS }, () => {
            ++tick;
            nowMs = Math.max(nowMs, tick * TICK_MS + delayMsOf(tick));
            receive("S_SNAPSHOT", { tick });
            client.update();
            assert.equal(client.world.tick, tick);
            return client.interpolationTicks;
        });
}

test("uneven delay lengthens the interpolation, which falls back once the delay is even", async (t) => {
    const play = await enterRoom(t);
    assert.deepEqual(new Set(play(5, EVEN)), new Set([2]));

    const rising = play(10, UNEVEN);
    assert.ok(rising.at(-1) > 3.3 && rising.at(-1) <= 4, `it rose to ${rising.at(-1)}`);
    const falling = play(30, EVEN);
    assert.ok(falling[20] > 3, "one calm second does not undo it");
    assert.equal(falling.at(-1), 2);

    const all = [2, ...rising, ...falling];
    const largestChange = Math.max(...all.slice(1).map((ticks, index) => Math.abs(ticks - all[index])));
    assert.ok(largestChange < 0.101, `the picture would jump by ${largestChange} ticks`);
});

test("it falls no lower than the option interpolationTicks", async (t) => {
    const play = await enterRoom(t, { interpolationTicks: 3 });
    play(5, EVEN);
    assert.ok(play(10, UNEVEN).at(-1) > 3);
    assert.equal(play(30, EVEN).at(-1), 3);
});

test("without adaptsToJitter the interpolation stays as it is", async (t) => {
    const play = await enterRoom(t, { adaptsToJitter: false });
    assert.deepEqual(new Set([...play(5, EVEN), ...play(10, UNEVEN), ...play(5, EVEN)]), new Set([2]));
});
