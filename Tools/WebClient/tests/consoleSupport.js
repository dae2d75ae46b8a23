// Opens the admin console in Chromium. With TICKROOM_SHOTS set to a folder, the tests leave screenshots there.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { adminUrlOf, connect, folder, startServer, waitFor } from "./support.js";

const ARGUMENTS = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

/** Flags for a server that writes replays. It takes a file, since `startServer` gives each flag a value. */
export const RECORDING = { config: join(folder, "recording.toml") };
writeFileSync(RECORDING.config, "record = true\n");

export const launchBrowser = () => chromium.launch({ executablePath: process.env.TICKROOM_CHROMIUM, args: ARGUMENTS });

export const shoot = (page, name) =>
    process.env.TICKROOM_SHOTS && page.screenshot({ path: `${process.env.TICKROOM_SHOTS}/console-${name}.png` });

/** Its `flags` start the same server again, on the same ports. */
export async function startWithConsole(t, program, flags = {}) {
    const server = await startServer(t, { "admin-port": 0, ...flags }, program);
    const adminUrl = await adminUrlOf(server);
    server.flags["admin-port"] = new URL(adminUrl).port;
    const token = readFileSync(join(folder, server.flags["data-dir"], "admin.token"), "utf8").trim();
    return Object.assign(server, { adminUrl, token });
}

/**
 * The test fails if the page throws, logs an error or asks another origin for anything. Chromium logs each request that
 * fails, so a test that causes one says so in `page.expectedFailures`.
 */
export async function openConsole(t, browser, server, fragment = `#token=${server.token}`) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const problems = [];
    page.expectedFailures = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("console", (line) => {
        const isExpected = page.expectedFailures.some((pattern) => pattern.test(line.text()));
        if (line.type() === "error" && !isExpected) problems.push(`${line.text()} at ${line.location().url}`);
    });
    page.on("request", (request) => {
        if (
            !request
                .url()
                .replace(/^blob:/, "")
                .startsWith(server.adminUrl)
        )
            problems.push(request.url());
    });
    t.after(() => page.close());
    // Call it last: the server ends before the page does, and the page then logs its failed requests.
    page.assertClean = () => assert.deepEqual(problems, []);
    await page.goto(`${server.adminUrl}console/${fragment}`);
    return page;
}

/** A real client. What it hears gathers in `heard`, and why it was disconnected in `farewell`. */
export function logIn(t, server, name, method = "guest") {
    const callbacks = {
        welcome: () => (client.isWelcome = true),
        chat: (line) => client.heard.push(line.text),
        disconnected: (_reason, text) => (client.farewell = text),
    };
    const secret = method === "guest" ? "" : "a long password";
    const client = connect(t, server, { login: { method, name, secret } }, callbacks);
    client.heard = [];
    return client;
}

export async function play(t, server, name, type, method) {
    const client = logIn(t, server, name, method);
    await waitFor(() => client.isWelcome ?? assert.equal(client.farewell, undefined), `${name} to log in`);
    await client.join({ type });
    return client;
}

export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
export const goTo = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();
export const shows = (within, text) => within.getByText(text).first().waitFor();
export const rowOf = (within, text) => within.getByRole("row").filter({ hasText: text });

/** Fills in the open dialog, and confirms it. */
export async function confirm(page, verb, fields = {}) {
    const dialog = page.getByRole("dialog");
    for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
    await shoot(page, `dialog-${verb.toLowerCase().replaceAll(" ", "-")}`);
    await press(dialog, verb);
    await dialog.waitFor({ state: "detached" });
}

export async function selectThing(page, search) {
    await page.getByLabel("Search things").fill(search);
    await region(page, "Things").getByRole("button").first().click();
}

/** What the inspector shows for one member of one component. */
export function valueOf(page, component, member) {
    const section = region(page, "Inspector").getByRole("group", { name: component, exact: true });
    return section.locator(`.member[data-key="${member}"] .value`).first().textContent();
}

/** Connects a test player in the playground, and puts it into a room. */
export async function joinAsTestPlayer(page, name, type) {
    await goTo(page, "Playground");
    await page.getByLabel("Name", { exact: true }).fill(name);
    await press(page, "Connect");
    await page.getByLabel("Room type").selectOption(type);
    await press(page, "Join");
    await shows(page, "In room");
}

/** The colour of the pixel at the middle of the map, where a followed thing is drawn. */
export function colorAtMiddle(page) {
    return page.getByRole("application").evaluate((canvas) => {
        return [...canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data];
    });
}
