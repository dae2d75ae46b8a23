// What the page draws for the sample's maps, for edited ones, and for another game.
/* global game */
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { arrivesIn, drawsFrame, logIn, shoot, startBrowser } from "./pageSupport.js";
import { folder, startServer } from "./support.js";

const pathOf = (relative) => fileURLToPath(new URL(`../../../${relative}`, import.meta.url));
const UNITS_PER_PIXEL = 5;
const SHARP = { deviceScaleFactor: 1 };

// It runs in the page, which can decode a PNG.
async function readColours([png, points]) {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    return points.map(([x, y]) => {
        const onScreen = game.view.toGlobal({ x, y });
        return [...pen.getImageData(onScreen.x, onScreen.y, 1, 1).data.slice(0, 3)];
    });
}

/** The colours on the screen at these points of the world. */
async function coloursAt(page, points) {
    await drawsFrame(page);
    const png = await page.screenshot({ style: "#chat, .card { visibility: hidden }" });
    return page.evaluate(readColours, [png.toString("base64"), points]);
}

async function hideAllButTheMap(page) {
    await page.evaluate(() => {
        game.hud.alpha = 0;
        game.view.sprites.visible = game.view.above.visible = false;
    });
}

const brightness = ([red, green, blue]) => (red + green + blue) / 3;
// The town's grass and roads have less blue than green, and all of a plan's colours have more.
const isArt = ([, green, blue]) => green > blue;

async function enter(page, type) {
    await page.evaluate((wanted) => game.client.join({ type: wanted }).then(() => undefined), type);
    await arrivesIn(page, type);
}

function editedAssets(name, edit) {
    const assets = join(folder, name);
    cpSync(pathOf("GameServer/Game/assets"), assets, { recursive: true });
    const town = JSON.parse(readFileSync(join(assets, "town.tmj"), "utf8"));
    edit(town, Object.fromEntries(town.layers.map((layer) => [layer.name, layer])));
    writeFileSync(join(assets, "town.tmj"), JSON.stringify(town));
    return assets;
}

async function coloursAroundHero(page) {
    const { x, y } = await page.evaluate(() => game.client.world.own);
    // A diagonal crosses the grid wherever the hero stands.
    const diagonal = Array.from({ length: 400 }, (_, index) => [x - 200 + index, y - 200 + index]);
    await hideAllButTheMap(page);
    return coloursAt(page, diagonal);
}

test("the sample's art is drawn for its own walls only, and other rooms have a floor with a grid", async (t) => {
    const open = await startBrowser(t, SHARP);
    const page = await logIn(await open(await startServer(t)), "Mina");
    const artShare = async (tab) => (await coloursAroundHero(tab)).filter(isArt).length / 400;
    assert.ok((await artShare(page)) > 0.5);

    await enter(page, "arena");
    assert.ok(await page.evaluate(() => game.view.art.visible));

    await enter(page, "field");
    const shades = (await coloursAroundHero(page)).map(brightness);
    assert.ok(Math.min(...shades) > 45, "it is no black void");
    assert.ok(new Set(shades).size > 1, "it has a grid");
    await page.close();

    const assets = editedAssets("one-more-tree", (town, { Walls }) => (Walls.data[13 * town.width + 25] = 6));
    const edited = await logIn(await open(await startServer(t, { "assets-dir": assets })), "Mina");
    await shoot(edited, "edited-town");
    assert.ok((await artShare(edited)) < 0.1);
});

test("it draws boxes, circles, polygons and lines", async (t) => {
    const pointsOf = (...pairs) => pairs.map(([x, y]) => ({ x, y }));
    const shapes = [
        { type: "Spawn", point: true, x: 0, y: 0 },
        { x: -90, y: -50, width: 30, height: 16, rotation: 30 },
        { ellipse: true, x: 50, y: -55, width: 30, height: 30 },
        { x: -90, y: 20, polygon: pointsOf([0, 0], [50, 0], [50, 30], [25, 10], [0, 30]) },
        { x: 40, y: 20, polyline: pointsOf([0, 0], [50, 0], [50, 30]) },
        // A fence around the player.
        { x: 0, y: 0, polyline: pointsOf([-105, -62], [105, -62], [105, 62], [-105, 62], [-105, -62]) },
    ];
    const assets = editedAssets("shapes", (town, { Things }) => {
        Things.objects = shapes.map((shape, index) => ({ id: index + 1, name: "", width: 0, height: 0, ...shape }));
        town.layers = [Things];
    });
    const page = await logIn(
        await (
            await startBrowser(t, SHARP)
        )(await startServer(t, { "assets-dir": assets })),
        "Mina",
    );
    await shoot(page, "shapes");
    await hideAllButTheMap(page);

    const walls = { box: [-81, -36], circle: [65, -40], polygon: [-82, 30], line: [70, 20], fence: [20, 62] };
    const floors = { besideCircle: [51, -54], inNotch: [-65, 44], besideLine: [78, 28], inFence: [10, -45] };
    const places = Object.entries({ ...walls, ...floors });
    const colours = await coloursAt(
        page,
        places.map(([, point]) => point.map((value) => value * UNITS_PER_PIXEL)),
    );
    const drawn = places.filter((_, index) => brightness(colours[index]) > 110).map(([name]) => name);
    assert.deepEqual(drawn, Object.keys(walls));
});

test("another game gets its ground and markers, and nothing of the sample's", async (t) => {
    const server = await startServer(t, { "assets-dir": pathOf("tests/GameServer/Navigation/fixtures") }, "WebGame");
    const page = await (await startBrowser(t, { ...SHARP, viewport: { width: 1100, height: 620 } }))(server);
    await page.locator("#login").waitFor();
    const centre = await page.evaluate(() => [game.view.pivot.x, game.view.pivot.y]);
    assert.ok(!isArt((await coloursAt(page, [centre]))[0]), "the town is not behind the login");

    // It has no town, so the player chooses.
    await page.click("#play");
    await page.click("text=New storeys");
    await arrivesIn(page, "storeys");
    await shoot(page, "storeys");
    const [marker, yard, ramp] = await coloursAt(page, [
        [300, 400],
        [100, 400],
        [1000, 400],
    ]);
    assert.ok(brightness(marker) > 150 && marker[0] > marker[2], "the player is a gold marker");
    assert.ok(brightness(yard) > 60 && brightness(ramp) > brightness(yard) + 10, "higher ground is lighter");

    // This room's thing is of the kind "Hero" too.
    await enter(page, "vault");
    await shoot(page, "vault");
    assert.deepEqual((await coloursAt(page, [[0, 0]]))[0], marker);
});
