// node tutorial_page.mjs CHROMIUM URL: presses the keys that the tutorial adds to the page, and reads what they show.
import assert from "node:assert/strict";
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../Tools/WebClient/", import.meta.url))("playwright-core");
const [executablePath, url] = process.argv.slice(2);
const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
const browser = await chromium.launch({ executablePath, args });
try {
    const page = await browser.newPage();
    const problems = [];
    page.on("pageerror", (error) => problems.push(error));
    await page.goto(url);
    await page.fill("input", "Mina");
    await page.keyboard.press("Enter");
    await page.locator("#scores td", { hasText: "Mina" }).waitFor();

    // A notice may be too brief to be seen from outside.
    await page.evaluate(() => {
        const notice = document.getElementById("notice");
        window.notices = [];
        new MutationObserver(() => window.notices.push(notice.textContent)).observe(notice, { childList: true });
        window.score = (column) => {
            const index = [...document.querySelectorAll("th")].findIndex((head) => head.textContent === column);
            const row = [...document.getElementById("scores").rows].find((it) => it.textContent.startsWith("Mina"));
            return Number(row?.cells[index].textContent);
        };
    });
    const press = async (key, notice) => {
        await page.keyboard.press(key);
        await page.waitForFunction((wanted) => window.notices.some((text) => text.includes(wanted)), notice);
    };

    await press("c", "cheers!");
    await press("t", "Bank 20 points first.");
    await page.waitForFunction(() => window.score("Carried") >= 20);
    await press("b", "safe in the bank");
    await press("t", "You bought a trophy");
    await page.waitForFunction(() => window.score("Trophies") === 1 && window.score("Carried") >= 10);

    // Without banking, the carried points fall only when the avatar is a new one.
    await page.evaluate(() => {
        let carried = window.score("Carried");
        const noteFall = () => {
            const now = window.score("Carried");
            if (now < carried) window.trophiesInNextRoom = window.score("Trophies");
            carried = now || carried;
        };
        new MutationObserver(noteFall).observe(document.getElementById("scores"), { childList: true });
    });
    await page.keyboard.press("r");
    await page.waitForFunction(() => window.trophiesInNextRoom === 1);
    assert.deepEqual(problems, []);
} finally {
    await browser.close();
}
