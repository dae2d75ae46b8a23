// node driver.js STATE: the TypeScript client's driver, whose commands are in tests/Clients/README.md. It needs what
// build.js makes, and the file of typed state.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import WebSocket from "ws";
import { Client, integerOf, JoinMode, PartyAction } from "../dist/index.js";
import { importSource } from "./importSource.js";

const POLL_MS = 4;
const { walkOrDash } = await importSource("page/dash.ts");
const State = await importSource(process.argv[2]);

let client;
let wantsDash = false;
let worstCorrection = 0;

const print = (...words) => console.log(words.join(" "));
const printRefusal = (error) => print("refused", error.cause, error.message);
const findThing = (id) => client.world.things.get(Number(id));

const callbacks = {
    welcome: () => print("welcome", client.name),
    reconnecting: () => print("reconnecting"),
    disconnected: (reason) => print("disconnected", reason),
    joined: (room) => print("joined", room.id, room.type),
    refused: (reason, text) => print("refused", reason, text),
    thingEntered: (thing) => print("entered", thing.id, thing.kind),
    thingLeft: (thing) => print("left", thing.id),
    rows: (thing, collection) => print("rows", thing.id, collection),
    event: (name, fields) =>
        name === State.Events.Hit.name && print("event Hit", State.Events.Hit.of(name, fields).amount),
    chat: (line) => print("chat", line.from, line.text),
    party: (party) => print("party", party.members.length, party.invitedBy.length),
    snapshot: () => (worstCorrection = Math.max(worstCorrection, client.lastCorrection)),
};

function takeDashInput() {
    const input = { dash: wantsDash };
    wantsDash = false;
    return input;
}

function printValue(fields, name) {
    const value = fields?.[name];
    const [number, text] = typeof value === "string" ? [0, value] : [value ?? 0, ""];
    print("value", number, integerOf(fields, name), text);
}

// Texts are in the order of their bytes, as they are in the other clients.
const compareKeys = (a, b) => (typeof a === "string" ? Buffer.compare(Buffer.from(a), Buffer.from(b)) : Number(a - b));

const commands = {
    connect(how, port, name, ...file) {
        if (how !== "ws") throw new Error(`this client has only ws, and not ${how}`);
        const ca = file.length > 0 ? readFileSync(file.join(" ")) : undefined;
        const url = ca ? `wss://localhost:${port}/` : `ws://127.0.0.1:${port}/`;
        // The server listens on IPv4, and Node.js 18 tries only the first address of localhost.
        const openSocket = (to) => new WebSocket(to, { ca, family: 4 });
        client?.disconnect();
        client = new Client({ url, login: { name }, openSocket }, callbacks);
        client.predict(walkOrDash, takeDashInput);
    },
    join: (type) => client.join({ type }).catch(printRefusal),
    "join-id": (roomId) => client.join({ mode: JoinMode.BY_ID, roomId }).catch(printRefusal),
    steer: (x, y) => client.steer({ x: Number(x), y: Number(y) }, 0),
    dash: () => (wantsDash = true),
    call(name, hex) {
        const printReply = (body) => print("reply", Buffer.from(body).toString("hex") || "-");
        client.callByName(name, Buffer.from(hex === "-" ? "" : hex, "hex")).then(printReply, printRefusal);
    },
    say: (word) => client.say(word),
    invite: (name) => client.changeParty(PartyAction.INVITE, name).catch(printRefusal),
    status() {
        print("status", client.world.tick, client.world.own.thing, 0, worstCorrection);
        worstCorrection = 0;
    },
    place(id) {
        const thing = findThing(id);
        const place = thing && client.placementOf(thing);
        print("place", place ? `${place.x} ${place.y}` : "none");
    },
    typed(id) {
        const thing = findThing(id);
        const [fame, purse, stacks] = [State.Fame.of(thing), State.Purse.of(thing), State.Stacks.of(thing)];
        const maps = [State.Tallies.of(thing).get("wins")?.value, State.Notes.of(thing).get(7n)?.value];
        print("typed", State.Mana.of(thing) ? 1 : 0, fame?.rank, fame?.points, purse?.gold, stacks[1]?.count, ...maps);
    },
    read: (id, component, field) => printValue(findThing(id)?.components[component], field),
    row(id, collection, index, field) {
        const rows = findThing(id)?.map(collection) ?? new Map();
        printValue(rows.get([...rows.keys()].sort(compareKeys)[Number(index)]), field);
    },
};

const poll = setInterval(() => client?.update(), POLL_MS);
for await (const line of createInterface({ input: process.stdin })) {
    const [name, ...words] = line.trim().split(/\s+/);
    if (name === "") continue;
    if (!Object.hasOwn(commands, name)) throw new Error(`there is no command ${name}`);
    commands[name](...words);
}
clearInterval(poll);
client?.disconnect();
