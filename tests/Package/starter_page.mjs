// node starter_page.mjs CHROMIUM URL WATCHED_FILE: plays a new game's page, while `tickroom watch` runs its server.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../Tools/WebClient/", import.meta.url))("playwright-core");
const [executablePath, url, watchedFile] = process.argv.slice(2);
const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
const browser = await chromium.launch({ executablePath, args });
try {
    const page = await browser.newPage();
    const problems = [];
    page.on("pageerror", (error) => problems.push(error));
    await page.goto(url);
    await page.fill("input", "<b>미나");
    await page.keyboard.press("Enter");
    const name = await page.locator("#scores td", { hasText: "<b>미나" }).textContent();

    // The notice may be too brief to be seen from outside.
    await page.evaluate(() => {
        const notice = document.getElementById("notice");
        window.notices = [];
        new MutationObserver(() => window.notices.push(notice.textContent)).observe(notice, { childList: true });
    });
    appendFileSync(watchedFile, "\n");
    await page.waitForFunction(() => window.notices.includes("Reconnecting…") && window.notices.at(-1) === "");

    await page.click("#bank");
    await page.waitForFunction(() => window.notices.some((text) => text.includes("safe in the bank")));
    await page.getByText(name, { exact: true }).waitFor();
    assert.deepEqual(problems, []);
} finally {
    await browser.close();
}
