// The room list, the chat, the settings and the controls.
/* global game */
import assert from "node:assert/strict";
import { test } from "node:test";
import { JoinMode } from "../dist/index.js";
import {
    allowSkips,
    arrivesIn,
    drawsFrame,
    hears,
    logIn,
    middleOf,
    press,
    shoot,
    shows,
    startBrowser,
    type,
    until,
    widget,
} from "./pageSupport.js";
import { connect, startServer, waitFor } from "./support.js";

const NO_CHAT_LIMITS = { "max-chat-per-second": 0, "max-chat-bytes-per-second": 0, "max-packets-per-second": 0 };

// While `isCut` is set, what the page sends is lost with no sign of it.
function allowCuts() {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (frame) {
        window.socket = this;
        if (!window.isCut) send.call(this, frame);
    };
}

// Notes the steering of each input. An input is a step of the predictor.
function noteInputs() {
    const { predictor } = game.client;
    const { step } = predictor;
    predictor.step = (input) => step.call(predictor, (window.lastInput = input));
}

const isSteering = () => window.lastInput?.move.x === 1 && window.lastInput.buttons === 1;
const isIdle = () => window.lastInput.move.x === 0 && window.lastInput.buttons === 0;

test("the chat loses nothing that was typed", async (t) => {
    const server = await startServer(t, NO_CHAT_LIMITS);
    const page = await (
        await startBrowser(t)
    )(server, async (tab) => {
        await tab.addInitScript(allowSkips);
        await tab.addInitScript(allowCuts);
    });
    await logIn(page, "Joe");
    const heard = [];
    const meet = async (name) => {
        const client = connect(t, server, { login: { name } }, { chat: ({ text }) => heard.push(`${name} ${text}`) });
        await client.join({ type: "town" });
        client.say(`I am ${client.name}`);
        await hears(page, `I am ${client.name}`);
        return client;
    };
    const mina = await meet("Mina");

    await t.test("a whisper finds a near miss, unless it could mean two players", async () => {
        await type(page, "/w mina hi");
        await waitFor(() => heard.includes("Mina hi"), "the whisper");
        const other = await meet("MINA");
        await type(page, "/w mina a secret");
        await shows(page, "#lines .unsent", `Do you mean ${mina.name} or ${other.name}?`);
        assert.equal(await page.inputValue("#say"), "/w mina a secret");
        assert.ok(!heard.some((line) => line.includes("secret")));
    });

    await t.test("a line that a silent cut swallows comes back, and the next waits for the resume", async () => {
        await page.evaluate(() => (window.isCut = true));
        await type(page, "are you there?");
        await page.evaluate(() => window.skipTime(10_000));
        await shows(page, "#lines .unsent", /are you there\?.*may not have been sent/);
        assert.equal(await page.inputValue("#say"), "are you there?");
        await page.evaluate(() => window.socket.close());
        await page.locator("#reconnecting").waitFor();
        await type(page, "back again");
        await shoot(page, "chat");
        await page.evaluate(() => {
            window.isCut = false;
            window.socket.close();
        });
        await waitFor(() => heard.includes("Mina back again"), "the line that waited");
        await arrivesIn(page, "town");
    });

    await t.test("a reader who has scrolled up stays there, even as the oldest lines go", async () => {
        const top = async () => (await page.getByText("line 100.").boundingBox()).y;
        for (let line = 0; line < 200; ++line) mina.say(`line ${line}.`);
        await hears(page, "line 199.");
        await page.getByText("line 100.").scrollIntoViewIfNeeded();
        const before = await top();
        mina.say("one more");
        await hears(page, "one more");
        assert.ok(Math.abs((await top()) - before) <= 1);

        await page.locator("#lines").evaluate((list) => (list.scrollTop = list.scrollHeight));
        mina.say("the last");
        await hears(page, "the last");
        assert.ok(await page.locator("#lines").evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight < 2));
    });
});

test("the room list, the volume and the keys", async (t) => {
    const server = await startServer(t, { "resume-grace-s": 600 });
    const page = await logIn(await (await startBrowser(t))(server), "Joe");

    await t.test("the list names each room, keeps up, and closes with Escape", async () => {
        await press(page, "Rooms");
        await shows(page, "#room-list li", await page.evaluate(() => game.client.room.id));
        const { id } = await connect(t, server).join({
            type: "crowd",
            mode: JoinMode.CREATE,
            options: { players: "9" },
        });
        await shows(page, "#room-list li", new RegExp(`crowd ${id}.*1 of 10000.*players: 9`));
        await shoot(page, "rooms");
        await page.keyboard.press("Escape");
        await page.locator("#rooms").waitFor({ state: "hidden" });
        await press(page, "Rooms");
        await page
            .locator("#room-list li", { hasText: `crowd ${id}` })
            .getByText("Join")
            .click();
        await arrivesIn(page, "crowd");
        await shoot(page, "crowd");
    });

    await t.test("it lets go of the keys when it loses the focus, or is hidden and gets no more frames", async () => {
        await page.evaluate(() => game.client.join({ type: "field" }).then(() => undefined));
        await arrivesIn(page, "field");
        await page.evaluate(noteInputs);
        const hold = async () => {
            for (const key of ["KeyD", "Space"]) await page.keyboard.down(key);
            await until(page, isSteering);
        };
        await hold();
        await page.evaluate(() => dispatchEvent(new Event("blur")));
        await until(page, isIdle);
        await hold();
        await page.evaluate(() => {
            game.app.ticker.stop();
            Object.defineProperty(document, "hidden", { value: true, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
            delete document.hidden;
        });
        assert.ok(await page.evaluate(isIdle));
        await page.evaluate(() => game.app.ticker.start());
    });

    await t.test("the volume outlasts a reload", async () => {
        const volume = () => game.mixer.volume("music").value;
        const first = await page.evaluate(volume);
        await press(page, "Sound");
        await press(page, "music");
        const chosen = await page.evaluate(volume);
        assert.notEqual(chosen, first);
        await page.reload();
        await until(page, () => window.game);
        assert.equal(await page.evaluate(volume), chosen);
    });
});

// The rectangles of all that is shown over the world, and of the name within its panel.
function measureLayout() {
    const rectangleOf = ({ left, top, right, bottom }) => ({ left, top, right, bottom });
    const { status, menu, actions, hint, title, plates } = game.hud;
    const parts = Object.entries({ status, menu, actions, hint }).map(([name, it]) => [name, it.getBounds()]);
    for (const id of ["lines", "say"]) parts.push([id, document.getElementById(id).getBoundingClientRect()]);
    return {
        parts: parts.map(([name, bounds]) => ({ name, ...rectangleOf(bounds) })),
        titleFits: title.getBounds().right <= plates.tall.getBounds().right,
    };
}

async function assertFits(page, width, height) {
    await page.setViewportSize({ width, height });
    await until(page, (wanted) => game.app.screen.width === wanted, width);
    await drawsFrame(page);
    await shoot(page, `touch-${width}`);
    const { parts, titleFits } = await page.evaluate(measureLayout);
    assert.ok(titleFits, "the name fits its panel");
    for (const [index, a] of parts.entries()) {
        assert.ok(a.left >= 0 && a.top >= 0 && a.right <= width && a.bottom <= height, `${a.name} fits in ${width}`);
        for (const b of parts.slice(index + 1)) {
            const areApart = a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
            assert.ok(areApart, `${a.name} and ${b.name} are apart in ${width}`);
        }
    }
}

test("it fits a phone, and can be played by touch", async (t) => {
    const open = await startBrowser(t, { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true });
    const page = await logIn(await open(await startServer(t)), "W".repeat(32));
    await type(page, "A line that is long enough to fill the log. ".repeat(9));
    await hears(page, "long enough");
    await assertFits(page, 844, 390);
    await assertFits(page, 560, 480);
    await assertFits(page, 390, 700);

    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...points) =>
        screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    await page.evaluate(noteInputs);
    const startX = await page.evaluate(() => game.client.world.own.x);
    await touch("touchStart", [100, 400]);
    await touch("touchMove", [180, 400]);
    await until(page, (x) => game.client.world.own.x > x, startX);
    await touch("touchStart", [180, 400], middleOf(await widget(page, "fireball")));
    await until(page, isSteering);
    await shoot(page, "touch-walk");
    await touch("touchEnd");
    await until(page, isIdle);

    // The fireball goes straight up from the hero.
    await page.evaluate(() => {
        const { steer } = game.client;
        game.client.steer = (move, aim, buttons) => {
            if (buttons) window.firedAt = aim;
            steer.call(game.client, move, aim, buttons);
        };
    });
    await page.touchscreen.tap(195, 200);
    await until(page, () => window.firedAt < -45 && window.firedAt > -135);

    await page.touchscreen.tap(...middleOf(await widget(page, "Rooms")));
    await shows(page, "#room-list li", "You are here");
    await shoot(page, "touch-rooms");
});
