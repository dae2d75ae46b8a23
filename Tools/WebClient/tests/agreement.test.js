// The TypeScript and the C++ client are given the same input, and must make the same of it.
import assert from "node:assert/strict";
import { test } from "node:test";
import WebSocket from "ws";
import { step } from "../dist/index.js";
import { askNative, connect, startServer, waitFor } from "./support.js";

test("both decode a fight to the same world, snapshot by snapshot", async (t) => {
    const server = await startServer(t);
    const [stream, lines] = [[], []];
    const openSocket = (url) => new WebSocket(url).on("message", (bytes) => stream.push(Buffer.from(bytes)));
    let [snapshots, left] = [0, 0];
    const snapshot = () => {
        const { tick, lastInput, own, things } = client.world;
        lines.push(`tick ${tick} ${lastInput} ${own.thing}`);
        for (const [id, { numbers, texts }] of [...things].sort(([a], [b]) => a - b))
            lines.push(`${id} ${numbers} ${texts}`);
        client.steer({ x: 1, y: Math.sin(++snapshots / 5) / 2 }, snapshots * 7, 3);
    };
    const client = connect(t, server, { openSocket, login: { name: "미나" } }, { snapshot, thingLeft: () => ++left });
    await client.join({ type: "arena" });
    await waitFor(() => snapshots >= 60 && left > 0, "a fight");
    assert.deepEqual(askNative("decode", Buffer.concat(stream)), lines);
});

test("both take the same steps among turned boxes and circles", (t) => {
    let seed = 7;
    const between = (least, most) =>
        Math.fround(least + ((seed = (seed * 48271) % 2147483647) / 2147483647) * (most - least));
    const walls = Array.from({ length: 60 }, (_, index) => {
        const [isBox, angle, halfX] = [index % 3 > 0, index % 2 ? between(0, 6) : 0, between(20, 120)];
        const [headingX, headingY] = [Math.fround(Math.cos(angle)), Math.fround(Math.sin(angle))];
        return {
            isBox,
            x: between(0, 2000),
            y: between(0, 2000),
            headingX,
            headingY,
            halfX,
            halfY: isBox ? between(20, 120) : halfX,
            layer: index % 4,
        };
    });
    const skin = 0.5;
    const [cases, ends] = [[], []];
    let slides = 0;
    for (let walker = 0; walker < 200; ++walker) {
        const character = { speed: between(200, 1500), radius: between(10, 40), blockedBy: walker % 2 ? 15 : 7 };
        const move = { x: Math.round(between(-1100, 1100)), y: Math.round(between(-1100, 1100)) };
        for (let from = { x: between(0, 2000), y: between(0, 2000) }, count = 0; count < 20; ++count) {
            const [to, free] = [walls, []].map((among) => step(from, character, move, 0.05, among, skin));
            cases.push([from, character, move].flatMap(Object.values).join(" "));
            ends.push(to);
            slides += to.x !== free.x;
            from = { x: Math.fround(to.x), y: Math.fround(to.y) };
        }
    }
    const input = [walls.length, skin, ...walls.flatMap(Object.values).map(Number), ...cases].join(" ");
    const errors = askNative("walk", input).map((line, index) => {
        const [x, y] = line.split(" ");
        return Math.hypot(x - ends[index].x, y - ends[index].y);
    });
    t.diagnostic(`${slides} of ${errors.length} steps met a wall; the largest difference is ${Math.max(...errors)}`);
    assert.equal(errors.length, cases.length);
    assert.ok(slides > 1000);
    assert.deepEqual(
        cases.filter((_, index) => !(errors[index] < 0.002)),
        [],
    );
});
