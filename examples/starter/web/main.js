// Logs in, joins a room, and connects the keys and the buttons to the client.
import { Client } from "tickroom-client";
import { colourOf, draw, nameOf } from "./draw.js";
import { dispatch, encode } from "./packets.js";

const element = (id) => document.getElementById(id);
const keysDown = new Set();
let client;
let noticeTimer;

// A function for each packet that the server sends.
const handlers = {
    S_BANKED: ({ total }) => notify(`${total} points are safe in the bank.`, 2000),
};

function bank() {
    client.sendPacket(encode("C_BANK", {}));
}

function notify(text, forMs) {
    element("notice").textContent = text;
    clearTimeout(noticeTimer);
    if (forMs) noticeTimer = setTimeout(() => notify(""), forMs);
}

function showScores() {
    const climbers = [...client.world.things.values()].filter((thing) => thing.kind === "Climber");
    climbers.sort((a, b) => b.number("Score", "banked") - a.number("Score", "banked"));
    element("scores").replaceChildren();
    for (const climber of climbers) {
        const row = element("scores").insertRow();
        row.style.color = colourOf(climber);
        for (const value of [nameOf(climber), climber.number("Score", "carried"), climber.number("Score", "banked")])
            row.insertCell().textContent = value;
    }
}

function showLogin(why) {
    client?.disconnect();
    client = undefined;
    element("login").hidden = false;
    element("hud").hidden = true;
    notify(why);
}

async function play(name) {
    element("login").hidden = true;
    client = new Client(
        { url: new URL(".", location.href).href.replace(/^http/, "ws"), login: { name } },
        {
            // After a restart of the server, the client finds its way back into the room by itself.
            reconnecting: () => notify("Reconnecting…"),
            welcome: () => notify(""),
            disconnected: (reason, text) => showLogin(text),
            leftRoom: showLogin,
            snapshot: showScores,
            packet: (id, body) => dispatch(handlers, id, body),
        },
    );
    await client.join({ type: "hill" });
    element("hud").hidden = false;
}

function frame() {
    requestAnimationFrame(frame);
    if (!client) return;
    const held = (...codes) => Number(codes.some((code) => keysDown.has(code)));
    const x = held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft");
    const y = held("KeyS", "ArrowDown") - held("KeyW", "ArrowUp");
    client.steer({ x, y }, 0);
    client.update();
    draw(element("field"), client);
}

element("login").addEventListener("submit", (event) => {
    event.preventDefault();
    play(event.target.player.value.trim()).catch((error) => showLogin(error.message));
});
element("bank").addEventListener("click", bank);
addEventListener("keydown", ({ code, repeat }) => {
    keysDown.add(code);
    if (code === "KeyB" && !repeat && client?.room) bank();
});
addEventListener("keyup", ({ code }) => keysDown.delete(code));
addEventListener("blur", () => keysDown.clear());
// Without this, the player would stand in the room until the server gave up waiting for them.
addEventListener("pagehide", () => showLogin(""));
frame();
