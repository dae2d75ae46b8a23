// What the scripts that play a new game's page share. Their first two arguments are Chromium's path and the page's URL.
import assert from "node:assert/strict";
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../Tools/WebClient/", import.meta.url))("playwright-core");

// Enters the game under that name, and calls `play` with the page. A notice may be too brief to be seen from outside, so
// the page keeps them all in `window.notices`.
export async function playAs(name, play) {
    const [executablePath, url] = process.argv.slice(2);
    const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
    const browser = await chromium.launch({ executablePath, args });
    try {
        const page = await browser.newPage();
        const problems = [];
        page.on("pageerror", (error) => problems.push(error));
        await page.goto(url);
        await page.fill("input", name);
        await page.keyboard.press("Enter");
        await page.locator("#scores td", { hasText: name }).waitFor();
        await page.evaluate(() => {
            const notice = document.getElementById("notice");
            window.notices = [];
            new MutationObserver(() => window.notices.push(notice.textContent)).observe(notice, { childList: true });
        });
        await play(page);
        assert.deepEqual(problems, []);
    } finally {
        await browser.close();
    }
}
