// node csharp.test.js COMMAND...: the C# console client, which that command starts, beside the page in Chromium.
/* global game */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { NEEDS_SIGTERM, startServer, waitFor } from "./support.js";

const xOfSharp = () =>
    [...(game.client?.world.things.values() ?? [])]
        .find((it) => it.text("Avatar", "name").startsWith("Sharp"))
        ?.number("Object", "x");

test("a C# client and a browser play together across a restart", NEEDS_SIGTERM, async (t) => {
    const server = await startServer(t);
    const sharp = spawn(process.argv[2], [...process.argv.slice(3), server.port], {
        stdio: ["pipe", "pipe", "inherit"],
    });
    t.after(() => sharp.kill("SIGKILL"));
    let printed = "";
    sharp.stdout.setEncoding("utf8").on("data", (text) => (printed += text));

    const args = [
        "--enable-unsafe-swiftshader",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ];
    const browser = await chromium.launch({ executablePath: process.env.TICKROOM_CHROMIUM, args });
    t.after(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 600, height: 400 } });
    page.setDefaultTimeout(60_000);
    await page.goto(server.url);
    await page.fill("#name", "Joe");
    await page.keyboard.press("Enter");

    const playTogether = async (word) => {
        await waitFor(() => printed.includes("sees Joe"), "the C# client to see the browser's hero");
        const places = new Set([undefined]);
        await waitFor(async () => places.add(await page.evaluate(xOfSharp)).size > 2, "the C# hero to move");
        sharp.stdin.write(`${word} from C#\n`);
        await page.locator("#lines li", { hasText: `${word} from C#` }).waitFor();
        await page.evaluate((text) => game.client.say(text), `${word} from the page`);
        await waitFor(() => printed.includes(`${word} from the page`), "the C# client to hear the page");
    };
    await playTogether("hello");
    const [, name] = /(Sharp\S*) is in the town/.exec(printed);

    printed = "";
    server.child.kill("SIGTERM");
    await Promise.all([server.exited, page.locator("#reconnecting").waitFor()]);
    await startServer(t, server.flags);
    await playTogether("back");
    assert.match(printed, new RegExp(`reconnecting[^]*${name} is in the town`));
});
