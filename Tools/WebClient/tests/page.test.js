// The page's tests. Those of single features are in the files that this one imports.
/* global game */
import assert from "node:assert/strict";
import { test } from "node:test";
import "./pageInterface.js";
import "./pageMaps.js";
import "./pageSession.js";
import { arrivesIn, hears, logIn, shoot, startBrowser, until } from "./pageSupport.js";
import { NEEDS_SIGTERM, start, startServer, waitFor } from "./support.js";

async function xOf(page, name) {
    const find = (wanted) =>
        [...game.client.world.things.values()].find((it) => it.text("Avatar", "name").startsWith(wanted))?.components
            .Object;
    return (await (await until(page, find, name)).jsonValue()).x;
}

async function seesMove(page, name) {
    const before = await xOf(page, name);
    await waitFor(async () => (await xOf(page, name)) !== before, `${name} to move`);
}

// The last syllable is still being composed when Enter is first pressed, as it is with a Korean keyboard.
async function say(page, text, lastSyllable) {
    const input = await page.context().newCDPSession(page);
    await page.keyboard.press("Enter");
    await page.keyboard.insertText(text);
    await input.send("Input.imeSetComposition", { text: lastSyllable, selectionStart: 1, selectionEnd: 1 });
    await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
    await input.send("Input.insertText", { text: lastSyllable });
    await page.keyboard.insertText("?");
    await page.keyboard.press("Enter");
}

// Until the player is near enough to the point, or in another room. It runs in the page, since keys from outside would
// come late.
function walkToward({ x, y, nearEnough = -1 }) {
    const { id } = game.client.room;
    const steer = () => {
        const own = game.view.actorOf(game.client.world.own.thing);
        const goesOn = game.client.room?.id === id && own && Math.hypot(own.x - x, own.y - y) > nearEnough;
        const keys = { KeyA: own?.x > x + 30, KeyD: own?.x < x - 30, KeyW: own?.y > y + 30, KeyS: own?.y < y - 30 };
        for (const code in keys) dispatchEvent(new KeyboardEvent(goesOn && keys[code] ? "keydown" : "keyup", { code }));
        if (goesOn) requestAnimationFrame(steer);
    };
    steer();
}

function nearestMonster() {
    const { things, own } = game.client.world;
    const distanceOf = (it) => Math.hypot(it.number("Object", "x") - own.x, it.number("Object", "y") - own.y);
    const monsters = [...things.values()]
        .filter((it) => it.kind === "Monster")
        .sort((a, b) => distanceOf(a) - distanceOf(b));
    if (monsters.length === 0) return { distance: Infinity };
    // A point on the way to the monster, which may itself be off the screen or behind a widget.
    const [from, to] = [own.thing, monsters[0].id].map((id) => game.view.actorOf(id).getGlobalPosition());
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const [x, y] = [from.x + 60 * Math.cos(angle), from.y + 60 * Math.sin(angle)];
    const isHurt = monsters.some((it) => it.number("Health", "points") < it.number("Health", "most"));
    return { x, y, isHurt, distance: distanceOf(monsters[0]) };
}

test("two tabs and a native client play together, and across a restart", async (t) => {
    const server = await startServer(t);
    const native = start(t, "WebPeer", "play", server.port);
    const open = await startBrowser(t);
    const mina = await logIn(await open(server), "미나");
    const joe = await logIn(await open(server), "Joe");

    await waitFor(
        () => /sees 미나/.test(native.output) && /sees Joe/.test(native.output),
        "the native client to see both",
    );
    await Promise.all([seesMove(mina, "Native"), seesMove(joe, "Native"), xOf(mina, "Joe")]);
    const before = await xOf(joe, "미나");
    await mina.keyboard.press("KeyD", { delay: 200 });
    await waitFor(async () => (await xOf(joe, "미나")) > before, "Joe to see her move");

    await say(mina, "<i>안녕</i> 들리나", "요");
    await Promise.all([hears(joe, "<i>안녕</i> 들리나요?"), hears(mina, "네, 잘 들려요!")]);
    await waitFor(() => native.output.includes("heard <i>안녕</i> 들리나요?"), "the native client to hear her");
    await shoot(mina, "town");

    // Chromium draws a tab that is behind another about once a second, which is too seldom to steer or aim.
    await mina.bringToFront();
    await mina.evaluate(walkToward, { x: 2840, y: 1160 });
    await arrivesIn(mina, "arena");
    // Into the hall, along the middle of its gate. Straight ahead of some starting places there is a wall.
    await mina.evaluate(walkToward, { x: 1400, y: 1080, nearEnough: 250 });
    await waitFor(async () => {
        const { x = 0, y = 0, isHurt, distance } = await mina.evaluate(nearestMonster);
        if (distance < 700) await mina.mouse.click(x, y, { button: "right" });
        return isHurt;
    }, "a monster to be hit");
    await shoot(mina, "arena");

    await t.test("a restart", NEEDS_SIGTERM, async () => {
        const id = await joe.evaluate(() => String(game.client.playerId));
        server.child.kill("SIGTERM");
        await Promise.all([server.exited, joe.locator("#reconnecting").waitFor()]);
        await startServer(t, server.flags);
        await Promise.all([arrivesIn(joe, "town"), mina.locator("#reconnecting").waitFor({ state: "hidden" })]);
        assert.equal(await joe.evaluate(() => String(game.client.playerId)), id);
        await seesMove(joe, "Native");
        await say(joe, "/all 다시 왔나", "요");
        await hears(mina, "다시 왔나요?");
        await waitFor(() => native.output.includes("다시 왔나요?"), "the native client to hear it");
    });
});
