import { Application } from "pixi.js";
import { element } from "./dom.js";
import { Game } from "./game.js";
import { SampleMaps } from "./sampleMaps.js";
import { Sheet } from "./textures.js";

// Not awaited at the top: Pixi loads its renderer by an import that would wait for this module.
async function start(): Promise<void> {
    const app = new Application();
    await app.init({
        resizeTo: window,
        background: 0x14121f,
        resolution: devicePixelRatio,
        autoDensity: true,
        preference: "webgl",
    });
    document.body.prepend(app.canvas);
    const game = new Game(app, await Sheet.load(), await SampleMaps.load());
    // For the browser's console.
    Object.assign(window, { game });
}

start().catch((error: unknown) => {
    element("login").hidden = false;
    element("problem").textContent = `The game cannot start: ${String(error)}`;
});
