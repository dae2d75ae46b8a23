// A step function of the game's own, and a 3D level, at 150 ms of delay. The client computes in doubles and the server
// in floats, so a correction is never quite zero.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { importSource } from "./importSource.js";
import { connectWithDelay, startServer, waitFor } from "./support.js";
import { startWebGame } from "./webGame.js";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

async function play(t, server, type) {
    const seen = { worstCorrection: 0, places: [] };
    const snapshot = () => (seen.worstCorrection = Math.max(seen.worstCorrection, client.lastCorrection));
    const onFrame = () => {
        const own = client.world.things.get(client.world.own.thing);
        if (own) seen.places.push(client.placementOf(own));
    };
    const client = connectWithDelay(t, server, { delayMs: 150, frameMs: 10, onFrame }, { snapshot });
    await client.join({ type });
    await waitFor(() => seen.places.length > 40, "the first snapshots");
    const walkUntil = (move, isThere) => {
        client.steer(move, 0);
        return waitFor(() => isThere(seen.places.at(-1)), `a walk toward ${move.x}, ${move.y}`);
    };
    return { client, seen, walkUntil };
}

test("the page's dash needs no correction, and keeps its cooldown", async (t) => {
    const { walkOrDash } = await importSource("page/dash.ts");
    const { client, seen, walkUntil } = await play(t, await startServer(t), "town");
    let inputs = 0;
    client.predict(walkOrDash, () => ({ dash: ++inputs > 0 }));

    const start = seen.places.at(-1);
    // No wall lies that near to the left of any spawn point.
    client.steer({ x: 0, y: 0 }, 180);
    await waitFor(() => inputs >= 10, "ten inputs");
    assert.ok(Math.abs(start.x - seen.places.at(-1).x - 350) < 1, "one dash, toward the aim");
    assert.ok(client.predictedState(walkOrDash.state).cooldownSteps > 0);
    // Into walls and along them too.
    await walkUntil({ x: -0.4, y: -1 }, () => inputs >= 80);
    t.diagnostic(`the largest correction was ${seen.worstCorrection}`);
    assert.ok(seen.worstCorrection < 0.1);
});

test("a character takes its height from a level, smoothly and with no correction", async (t) => {
    const server = await startWebGame(t, { "assets-dir": pathOf("../../../tests/GameServer/Navigation/fixtures") });
    const { seen, walkUntil } = await play(t, server, "storeys");
    // It starts at the foot of the ramp, slides along the ramp's edge, and then along the bridge's.
    await walkUntil({ x: 1, y: 0 }, ({ x }) => x > 500);
    await walkUntil({ x: 1, y: 0.4 }, ({ y }) => y > 900);
    const { x, height } = seen.places.at(-1);
    assert.ok(Math.abs(x - 1355) < 20 && Math.abs(height - 300) < 2, `it is at ${x}, ${height}`);
    assert.ok(seen.places.slice(1).every((place, index) => Math.abs(place.height - seen.places[index].height) < 6));
    t.diagnostic(`the largest correction was ${seen.worstCorrection}`);
    assert.ok(seen.worstCorrection < 0.1);
});
