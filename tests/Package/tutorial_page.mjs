// node tutorial_page.mjs CHROMIUM URL: presses the keys that the tutorial adds to the page, and reads what they show.
import { playAs } from "./game_page.mjs";

await playAs("Mina", async (page) => {
    await page.evaluate(() => {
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
});
