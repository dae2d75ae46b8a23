// node starter_page.mjs CHROMIUM URL WATCHED_FILE: plays a new game's page, while `tickroom watch` runs its server.
import { appendFileSync } from "node:fs";

import { playAs } from "./game_page.mjs";

const watchedFile = process.argv[4];

await playAs("<b>미나", async (page) => {
    const name = await page.locator("#scores td", { hasText: "<b>미나" }).textContent();

    appendFileSync(watchedFile, "\n");
    await page.waitForFunction(() => window.notices.includes("Reconnecting…") && window.notices.at(-1) === "");

    await page.click("#bank");
    await page.waitForFunction(() => window.notices.some((text) => text.includes("safe in the bank")));
    await page.getByText(name, { exact: true }).waitFor();
});
