// Logins, reloads, outages and the ends of a session.
/* global game */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { allowSkips, arrivesIn, drawsFrame, logIn, press, shoot, shows, startBrowser, until } from "./pageSupport.js";
import { connect, folder, NEEDS_SIGTERM, startServer, waitFor } from "./support.js";

const PASSWORD = "correct horse";

function hero() {
    const { playerId, name, room, world } = game.client;
    const coins = world.things.get(world.own.thing).number("Purse", "coins");
    return { playerId, name, room: room.id, ...world.own, coins };
}

function countAttempts() {
    window.attempts = 0;
    window.WebSocket = class extends WebSocket {
        constructor(url) {
            super(url);
            ++window.attempts;
        }
    };
}

async function register(page, name) {
    await page.fill("#name", name);
    await page.fill("#password", PASSWORD);
    await page.click("text=Create account");
    await arrivesIn(page, "town");
}

async function kick(server, player, reason) {
    const [, url] = await waitFor(() => /admin at (\S+)/.exec(server.output), "the admin port");
    const token = readFileSync(join(folder, server.flags["data-dir"], "admin.token"), "utf8").trim();
    const request = { method: "POST", headers: { Authorization: `Bearer ${token}` } };
    assert.ok((await fetch(`${url}kick`, { ...request, body: JSON.stringify({ player, reason }) })).ok);
}

test("a guest is the same hero after a reload, and a duplicated tab does not take them away", async (t) => {
    const server = await startServer(t, { "admin-port": 0, "resume-grace-s": 600 });
    const open = await startBrowser(t);
    const page = await logIn(await open(server), "Mina");
    const before = await page.evaluate(hero);
    await page.reload();
    await arrivesIn(page, "town");
    assert.deepEqual(await page.evaluate(hero), before);

    // A tab that a page opens gets a copy of its session storage, as a duplicated tab does.
    const [copy] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void window.open("."))]);
    await copy.locator("#login").waitFor();
    assert.equal(await copy.inputValue("#name"), "Mina");
    await copy.close();
    assert.deepEqual(await page.evaluate(hero), before);

    await kick(server, before.name, "spam");
    await shows(page, "#problem", /You were removed from the server.*“spam”/);
    server.child.kill("SIGKILL");
    await server.exited;
    await page.click("#play");
    await shows(page, "#problem", "The server cannot be reached");
});

test("an account keeps its room over a reload, stores no password, and is not taken for a guest", async (t) => {
    const server = await startServer(t, { "resume-grace-s": 600 });
    const open = await startBrowser(t);
    const page = await open(server);
    await page.fill("#name", "Mina");
    assert.equal(await page.textContent("#play"), "Play as a guest");
    await shoot(page, "login");
    await register(page, "Mina");
    const roomId = await page.evaluate(async () => (await game.client.join({ type: "field" })).id);
    await page.reload();
    await arrivesIn(page, "field");
    assert.equal(await page.evaluate(() => game.client.room.id), roomId);

    const second = await open(server);
    await second.fill("#name", "mina");
    await second.keyboard.press("Enter");
    await shows(second, "#problem", "mina is an account");
    await second.fill("#password", PASSWORD);
    assert.equal(await second.textContent("#play"), "Log in");
    await second.keyboard.press("Enter");
    await shows(page, "#problem", "from another tab or device");
    await page.close();

    // This is a page of the same site that leaves the storage as the game left it.
    await second.goto(`${server.url}healthz`);
    const stored = await second.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.cookie]));
    assert.match(stored, /resumeToken/);
    assert.ok(!stored.includes(PASSWORD));
});

test("a resume that comes too late says so, and logging out ends the session", async (t) => {
    const server = await startServer(t, { "resume-grace-s": 0 });
    const page = await logIn(await (await startBrowser(t))(server), "Mina");
    const watcher = connect(t, server);
    const { id } = await watcher.join({ type: "town" });
    await page.goto(`${server.url}healthz`);
    await waitFor(async () => {
        // The server limits how often a client may ask.
        const rooms = await watcher.listRooms().catch(() => []);
        return rooms.find((room) => room.id === id)?.players === 1;
    }, "the guest to go");
    await page.goto(server.url);
    await shows(page, "#problem", "You were away for too long");
    assert.equal(await page.inputValue("#name"), "Mina");

    await logIn(page, "Mina");
    await press(page, "Rooms");
    await page.click("text=Log out");
    await page.locator("#login").waitFor();
    await until(page, () => game.client === undefined && !game.hud.visible);
});

test("it outlasts an outage of minutes, and shows the last values meanwhile", NEEDS_SIGTERM, async (t) => {
    const server = await startServer(t);
    const page = await (await startBrowser(t))(server, (tab) => tab.addInitScript(allowSkips));
    await logIn(page, "Mina");
    const before = await page.evaluate(hero);
    server.child.kill("SIGTERM");
    await Promise.all([server.exited, page.locator("#reconnecting").waitFor()]);
    await drawsFrame(page);
    assert.equal(await page.evaluate(() => game.hud.points.text), "100 / 100");
    await shoot(page, "reconnecting");

    // The first attempt has begun after the jump, and the second shows that its failure was not the end.
    await page.evaluate(() => window.skipTime(5 * 60_000));
    await page.evaluate(countAttempts);
    await until(page, () => window.attempts >= 2);
    await startServer(t, server.flags);
    await arrivesIn(page, "town");
    const { playerId, room, x, y } = await page.evaluate(hero);
    assert.deepEqual([playerId, room, x, y], [before.playerId, before.room, before.x, before.y]);

    await page.evaluate(() => game.client.leave());
    await page.locator("#rooms").waitFor();
    await drawsFrame(page);
    assert.equal(await page.evaluate(() => game.hud.points.text), "100 / 100");
});
