// Opens the page in Chromium. With TICKROOM_SHOTS set to a folder, the tests leave screenshots there.
/* global game */
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const ARGUMENTS = [
    "--enable-unsafe-swiftshader",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export const until = (page, condition, argument) => page.waitForFunction(condition, argument, { polling: 50 });
export const shoot = (page, name) =>
    process.env.TICKROOM_SHOTS && page.screenshot({ path: `${process.env.TICKROOM_SHOTS}/${name}.png` });
export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
export const hears = (page, text) => shows(page, "#lines li:not(.sending, .unsent)", text);
export const drawsFrame = (page) =>
    page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

export async function arrivesIn(page, roomType) {
    await until(page, (type) => window.game?.client?.room?.type === type && game.client.world.own.thing > 0, roomType);
    await drawsFrame(page);
}

// Without a graphics card each frame takes much of a core, and ten a second are enough to play on.
function slowFramesDown() {
    const requestFrame = window.requestAnimationFrame;
    const cancelled = new Set();
    window.cancelAnimationFrame = (id) => cancelled.add(id);
    window.requestAnimationFrame = (callback) => {
        const id = setTimeout(() => requestFrame((now) => cancelled.delete(id) || callback(now)), 100);
        return id;
    };
}

/**
 * An init script. The page's `skipTime(ms)` then moves `performance.now` on, and runs the timeouts that are that short.
 * Playwright's clock would do the same, but it takes its jump back if one of its timers was running meanwhile.
 */
export function allowSkips() {
    const now = performance.now.bind(performance);
    const { setTimeout: set, clearTimeout: clear } = window;
    const waiting = new Map();
    let skippedMs = 0;
    performance.now = () => now() + skippedMs;
    window.setTimeout = (callback, delayMs = 0, ...values) => {
        const run = () => waiting.delete(id) && callback(...values);
        const id = set(run, delayMs);
        waiting.set(id, { run, delayMs });
        return id;
    };
    window.clearTimeout = (id) => {
        waiting.delete(id);
        clear(id);
    };
    window.skipTime = (ms) => {
        skippedMs += ms;
        for (const { run, delayMs } of [...waiting.values()]) if (delayMs <= ms) run();
    };
}

/**
 * Gives a function that opens a tab. The tabs share their storage. The test fails if one of them logs an error or asks
 * another site for anything.
 */
export async function startBrowser(t, options = {}) {
    const browser = await chromium.launch({ executablePath: process.env.TICKROOM_CHROMIUM, args: ARGUMENTS });
    const problems = [];
    t.after(async () => {
        await browser.close();
        assert.deepEqual(problems, []);
    });
    // A quarter of the pixels is enough, unless somebody looks at them.
    const deviceScaleFactor = process.env.TICKROOM_SHOTS ? 1 : 0.5;
    const context = await browser.newContext({ viewport: { width: 760, height: 480 }, deviceScaleFactor, ...options });
    context.setDefaultTimeout(60_000);
    context.on("weberror", (failure) => problems.push(failure.error().stack));
    context.on("console", (line) => {
        const isExpected = line.text().startsWith("WebSocket") || line.location().url.endsWith("/favicon.ico");
        if (line.type() === "error" && !isExpected) problems.push(line.text());
    });
    return async (server, prepare) => {
        const page = await context.newPage();
        page.on("request", (request) => {
            if (!request.url().startsWith(server.url) && !/^(data|blob):/.test(request.url()))
                problems.push(request.url());
        });
        await prepare?.(page);
        await page.addInitScript(slowFramesDown);
        await page.goto(server.url);
        return page;
    };
}

export async function logIn(page, name, roomType = "town") {
    await page.fill("#name", name);
    await page.keyboard.press("Enter");
    await arrivesIn(page, roomType);
    return page;
}

export async function type(page, line) {
    await page.fill("#say", line);
    await page.keyboard.press("Enter");
}

/** The rectangle on the screen of one of the HUD's widgets. */
export const widget = (page, name) =>
    page.evaluate((label) => {
        const { x, y, width, height } = game.hud.getChildByLabel(label, true).getBounds();
        return { x, y, width, height };
    }, name);

export const middleOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

export async function press(page, name) {
    await page.mouse.click(...middleOf(await widget(page, name)));
    await drawsFrame(page);
}
