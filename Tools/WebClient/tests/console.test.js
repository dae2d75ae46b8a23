// The admin console in Chromium, on the starter game (with two room types for tests) and on examples/rpg.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import {
    colorAtMiddle,
    confirm,
    goTo,
    joinAsTestPlayer,
    launchBrowser,
    logIn,
    openConsole,
    play,
    press,
    RECORDING,
    region,
    rowOf,
    selectThing,
    shoot,
    shows,
    startWithConsole,
    valueOf,
} from "./consoleSupport.js";
import { waitFor } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const assetsOf = (example) => fileURLToPath(new URL(`../../../examples/${example}/assets`, import.meta.url));
const startHill = (t, flags) => startWithConsole(t, "ConsoleHill", { "assets-dir": assetsOf("starter"), ...flags });
const startRpg = (t, flags) => startWithConsole(t, "RpgServer", { "assets-dir": assetsOf("rpg"), ...flags });

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const showsTick = (page, tick) => shows(page, new RegExp(`^Tick ${tick.toLocaleString("en")} ·`));

async function reloadUntilRecorded(page, tick) {
    await waitFor(async () => {
        await shows(page, /^Tick \d|cannot be shown/);
        if (Number(await page.getByRole("slider").getAttribute("max")) >= tick) return true;
        await page.reload();
    }, "the recording to reach the disk");
}

/** Opens the room's replay as soon as it is on the disk as far as `tick`, and returns its first tick. */
async function openReplay(page, room, tick) {
    await goTo(page, "Replays");
    await page.getByLabel("Search replays").fill(room);
    await rowOf(page, room).getByRole("link").waitFor();
    await shoot(page, "replays");
    await rowOf(page, room).getByRole("link").click();
    await reloadUntilRecorded(page, tick);
    return Number(await page.getByRole("slider").getAttribute("min"));
}

async function scrubTo(page, tick) {
    await page.getByRole("slider").fill(String(tick));
    await showsTick(page, tick);
}

async function liveTick(page) {
    const summary = await page.getByText(/^Tick \d/).textContent();
    return Number(/[\d,]+/.exec(summary)[0].replaceAll(",", ""));
}

test("it needs the token, and goes on by itself after a restart", async (t) => {
    const server = await startHill(t);
    const page = await openConsole(t, browser, server, "#/replays");
    await shows(page, "admin.token");
    await shoot(page, "sign-in");
    page.expectedFailures = [/401/];
    await page.getByLabel("Admin token").fill("not-the-token");
    await press(page, "Sign in");
    await shows(page, "does not accept that token");
    assert.equal(await page.getByRole("navigation").count(), 0);

    await page.getByLabel("Admin token").fill(server.token);
    await press(page, "Sign in");
    await shows(page, "--record");
    await shoot(page, "no-replays");
    await page.reload();
    await goTo(page, "Overview");
    await shows(page, "This server runs alone");

    page.expectedFailures = [/net::ERR_/];
    server.child.kill("SIGKILL");
    await server.exited;
    const banner = page.getByText("The server does not answer");
    await banner.waitFor();
    await shoot(page, "away");
    await play(t, await startHill(t, server.flags), "Ann", "hill");
    await banner.waitFor({ state: "detached" });
    await shows(region(page, "Rooms"), /^1$/);

    await press(page, "Sign out");
    await page.reload();
    await page.getByLabel("Admin token").waitFor();
    page.assertClean();
});

test("an operator finds players, and announces, kicks, bans and drains", async (t) => {
    const server = await startHill(t);
    const [ann, bob, prankster] = await Promise.all([
        play(t, server, "Ann", "hill"),
        play(t, server, "Bob", "hill", "register"),
        play(t, server, MARKUP, "hill"),
    ]);
    const page = await openConsole(t, browser, server);
    await shows(region(page, "Players"), /^3$/);
    assert.ok(!page.url().includes(server.token));
    await shoot(page, "overview");

    await press(page, "Announce");
    await confirm(page, "Send", { Message: "Dragons at dusk" });
    await waitFor(() => ann.heard.includes("Dragons at dusk"), "the announcement");

    await goTo(page, "Players");
    await rowOf(page, MARKUP).getByRole("link").waitFor();
    await shoot(page, "players");
    await rowOf(page, MARKUP).getByRole("link").click();
    await shows(page, "in view");
    await selectThing(page, "<img");
    await shows(region(page, "Inspector"), MARKUP);
    assert.equal(await page.locator("main img").count(), 0);
    await page.goBack();

    await page.getByLabel("Search players").fill("<img");
    await rowOf(page, "Ann").waitFor({ state: "detached" });
    await press(rowOf(page, MARKUP), "Kick");
    await shows(page.getByRole("dialog"), MARKUP);
    await confirm(page, "Kick", { Reason: "no pranks" });
    await waitFor(() => prankster.farewell === "no pranks", "the kick");
    await shows(page, "No player matches");

    await page.getByLabel("Search players").fill("Bob");
    await press(rowOf(page, "Bob"), "Ban");
    await confirm(page, "Ban", { Reason: "cheating" });
    await waitFor(() => bob.farewell?.includes("cheating"), "the ban");
    const banned = logIn(t, server, "Bob", "password");
    await waitFor(() => banned.farewell?.includes("cheating"), "the ban to refuse a login");
    await press(page, "Lift a ban");
    await confirm(page, "Lift the ban", { Who: "Bob" });
    await play(t, server, "Bob", "hill", "password");

    const readiness = async () => (await fetch(`${server.adminUrl}readyz`)).status;
    await press(page, "Drain");
    await press(page.getByRole("dialog"), "Cancel");
    assert.equal(await readiness(), 200);
    await press(page, "Drain");
    await confirm(page, "Drain");
    await shows(page, /^Draining$/);
    assert.equal(await readiness(), 503);
    await press(page, "Stop draining");
    await confirm(page, "Stop draining");
    assert.equal(await readiness(), 200);
    assert.equal(ann.farewell, undefined);
    page.assertClean();
});

test("the profiler names a slow script, and exports a trace", async (t) => {
    const server = await startHill(t);
    const [, { room }] = await Promise.all([play(t, server, "Ann", "hill"), play(t, server, "Bob", "swamp")]);
    const page = await openConsole(t, browser, server);
    await goTo(page, "Rooms");
    await rowOf(page, "swamp").waitFor();
    await shoot(page, "rooms");
    await page.getByLabel("Search rooms").fill("swamp");
    await rowOf(page, "hill").waitFor({ state: "detached" });
    await page.getByRole("link", { name: "Profile", exact: true }).click();

    const code = region(page, "Scripts and systems");
    await shows(code.locator("tbody tr").first(), "Sluggish.Update");
    await shows(region(page, "Overruns"), / ms/);
    await shows(region(page, "Bytes by packet"), /SNAPSHOT/);
    await shoot(page, "profiler");
    await page.getByLabel("Search by name").fill("slugg");
    for (const row of await code.locator("tbody tr").allTextContents()) assert.match(row, /Sluggish/);

    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export trace")]);
    assert.equal(download.suggestedFilename(), `${room.id}.trace.json`);
    const { traceEvents } = JSON.parse(readFileSync(await download.path(), "utf8"));
    assert.ok(traceEvents.some((event) => event.name === "Sluggish.Update" && event.dur > 0));
    page.assertClean();
});

test("on the starter, a test player steers and sends a packet, and the replay shows it", async (t) => {
    const server = await startHill(t, RECORDING);
    const page = await openConsole(t, browser, server);
    await joinAsTestPlayer(page, "Tester", "hill");
    await page.getByLabel("Packet or call").selectOption("C_BANK");
    await press(page, "Send");
    await shows(page.getByRole("log"), "S_BANKED");

    const roomLink = region(page, "Test player").getByRole("link");
    const room = await roomLink.textContent();
    const watcher = await play(t, server, "Ann", "hill");
    const tester = () =>
        [...watcher.world.things.values()].find((it) => it.kind === "Climber" && it.id !== watcher.world.own.thing);
    const startX = (await waitFor(tester, "Ann to see the test player")).number("Object", "x");
    const towardsSummit = startX > 0 ? "KeyA" : "KeyD";
    await page.keyboard.down(towardsSummit);
    await waitFor(() => Math.abs(tester().number("Object", "x") - startX) > 20, "the test player to walk");
    await page.keyboard.up(towardsSummit);
    await shoot(page, "playground-packet");

    await roomLink.click();
    await selectThing(page, "Tester");
    assert.match(await valueOf(page, "Score", "banked"), /^\d+$/);
    await shows(region(page, "Inspector"), "Earner");
    const walked = await liveTick(page);
    await shoot(page, "room");

    // A click on the map finds the thing that is drawn there. The climbers are hidden, since they may stand anywhere.
    const map = page.getByRole("application");
    await page.getByRole("group", { name: "Kinds" }).getByRole("button", { name: "Climber" }).click();
    await selectThing(page, "Summit");
    await press(page, "Follow the selected thing");
    for (let step = 0; step < 3; step++) await map.press("+");
    await waitFor(async () => (await colorAtMiddle(page))[3] === 255, "the summit to be drawn");
    await map.click({ position: { x: 5, y: 200 } });
    await shows(page, "Nothing is selected");
    await map.click();
    assert.ok(Number(await valueOf(page, "Summit", "radius")) > 0);

    const first = await openReplay(page, room, walked);
    await scrubTo(page, walked);
    await selectThing(page, "Tester");
    const placeAfter = await valueOf(page, "tickroom.Transform", "position");
    await shoot(page, "replay");
    await press(page, "Step back");
    await showsTick(page, walked - 1);
    await press(page, "Step forward");
    await showsTick(page, walked);
    await scrubTo(page, first + 1);
    await waitFor(async () => {
        const inspector = await region(page, "Inspector").textContent();
        return !inspector.includes(placeAfter);
    }, "the earlier place");
    await press(page, "Play");
    await waitFor(async () => (await liveTick(page)) > first + 2, "the replay to play");
    await shows(page, "Matches the recording");
    page.assertClean();
});

test("on the RPG, a call buys potions, and the replay has the bag before and after", async (t) => {
    const server = await startRpg(t, { ...RECORDING, "game-start-gold": 100 });
    const page = await openConsole(t, browser, server);
    const log = page.getByRole("log");
    await joinAsTestPlayer(page, "Tester", "town");
    const roomLink = region(page, "Test player").getByRole("link");
    const room = await roomLink.textContent();
    await roomLink.click();
    await selectThing(page, "Tester");
    assert.equal(await valueOf(page, "Bag", "gold"), "100");
    const tickBefore = await liveTick(page);

    await page.goBack();
    await page.getByLabel("Packet or call").selectOption("rpg.Shop/Buy");
    await page.getByLabel("item", { exact: true }).fill("dragon");
    await page.getByLabel("count", { exact: true }).fill("3");
    await press(page, "Call");
    await shows(log, "that is not for sale");
    await page.getByLabel("item", { exact: true }).fill("potion");
    await press(page, "Call");
    await shows(log, /^reply$/);

    // A map inside a message.
    await page.getByLabel("Packet or call").selectOption("rpg.Trade/Offer");
    await press(page, "Set gives");
    await press(page, "Add to gives.items");
    await page.getByLabel("gives.items[0] key").fill("sword");
    await page.getByLabel("gives.items[0] value").fill("1");
    await press(page, "Call");
    await shows(log, "too little sword");
    await shoot(page, "playground-call");

    await roomLink.click();
    await selectThing(page, "Tester");
    assert.equal(await valueOf(page, "Bag", "potion"), "3");
    const tickAfter = await liveTick(page);
    await page.getByRole("link", { name: "Profile", exact: true }).click();
    await region(page, "Phases").getByRole("table").waitFor();

    await openReplay(page, room, tickAfter);
    await scrubTo(page, tickAfter);
    await selectThing(page, "Tester");
    assert.equal(await valueOf(page, "Bag", "gold"), "70");
    await scrubTo(page, tickBefore);
    await waitFor(async () => (await valueOf(page, "Bag", "gold")) === "100", "the gold before the purchase");

    // The room is still being recorded, and the page's address now names a tick.
    await reloadUntilRecorded(page, Number(await page.getByRole("slider").getAttribute("max")) + 1);
    await showsTick(page, tickBefore);

    await goTo(page, "Players");
    await press(rowOf(page, "Tester"), "Kick");
    await confirm(page, "Kick");
    await shows(page, "Nobody is here");
    await goTo(page, "Playground");
    await page.getByRole("button", { name: "Connect" }).waitFor();

    // A replay does not record settings, so under another one it differs from its recording.
    page.expectedFailures = [/net::ERR_/];
    server.child.kill("SIGKILL");
    await server.exited;
    await startRpg(t, {
        "data-dir": server.flags["data-dir"],
        "admin-port": server.flags["admin-port"],
        "game-start-gold": 500,
    });
    await openReplay(page, room, tickAfter);
    await press(page, "Go to the end");
    const mark = page.getByRole("button", { name: /where the replay differs/ });
    await mark.click();
    await showsTick(page, Number(/\d+/.exec(await mark.getAttribute("aria-label"))[0]));
    await shoot(page, "replay-differs");
    page.assertClean();
});

test("a room of 6,000 objects can be searched, inspected and followed", async (t) => {
    const server = await startHill(t);
    const { room } = await play(t, server, "Ann", "horde");
    const page = await openConsole(t, browser, server);
    await goTo(page, "Rooms");
    await page.getByRole("link", { name: room.id }).click();
    await shows(page, /6,0\d\d things/);
    const things = region(page, "Things").getByRole("button");
    assert.equal(await things.count(), 100);

    await things.last().click();
    const place = await valueOf(page, "tickroom.Transform", "position");
    await waitFor(async () => (await valueOf(page, "tickroom.Transform", "position")) !== place, "the thing to move");
    await shoot(page, "horde");
    await press(page, "Follow the selected thing");
    await waitFor(async () => (await colorAtMiddle(page))[3] > 0, "the thing to be drawn in the middle");
    await selectThing(page, "Ann");
    await shows(region(page, "Inspector"), /^Ann/);
    page.assertClean();
});
