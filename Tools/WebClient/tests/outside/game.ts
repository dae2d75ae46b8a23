// A game in a project of its own, for package.test.js. Its arguments are the URLs of GameServer and of WebGame.
import { Client, Reason, type ClientCallbacks, type Placement } from "tickroom-client";
import WebSocket from "ws";
import { dispatch, encode, PacketId, type SampleHandler } from "./generated/SampleHandler.js";
import { Desk } from "./generated/WebGame_pb.js";
import type { Order } from "./generated/shop/Shop_pb.js";

const [sampleUrl = "", webGameUrl = ""] = process.argv.slice(2);

const connect = (url: string, callbacks?: ClientCallbacks): Client =>
    new Client({ url, login: { name: "Mina" }, openSocket: (url) => new WebSocket(url) }, callbacks);

async function playUntil<Result>(client: Client, find: () => Result | undefined): Promise<Result> {
    for (;;) {
        client.update();
        const found = find();
        if (found !== undefined) return found;
        await new Promise((wake) => setTimeout(wake, 10));
    }
}

let refusal: string | undefined;
const handler: SampleHandler = { S_GIVEN: (given) => (refusal = given.refusal) };
const player = connect(sampleUrl, { packet: (id, body) => dispatch(handler, id, body) });
await player.join({ type: "town" });
const hero = await playUntil(player, () => player.world.things.get(player.world.own.thing));
const start: Placement = player.placementOf(hero);
const startX = hero.number("Object", "x");
player.steer({ x: -1, y: 0 }, 0);
await playUntil(player, () => (hero.number("Object", "x") < startX - 20 ? hero : undefined));
player.sendPacket(encode.C_GIVE({ to: "nobody", coins: 1 }));
await playUntil(player, () => refusal);

const caller = connect(webGameUrl);
const echo: string = (await caller.call(Desk.method.echo, { text: "hello" })).text;
const isDenied = await caller.call(Desk.method.refuse).catch((error: Error) => error.cause === Reason.DENIED);

const hasWalked = player.placementOf(hero).x < start.x;
console.log(JSON.stringify({ hasWalked, giveId: PacketId.C_GIVE, isRefused: refusal !== "", echo, isDenied }));
player.disconnect();
caller.disconnect();

/** It is never called. The compiler refuses each line only if the types are real, and not `any`. */
export function misuse(order: Order): void {
    // @ts-expect-error -- Words has no such field.
    void caller.call(Desk.method.echo, { amount: 1 });
    // @ts-expect-error -- Coins are a number.
    encode.C_GIVE({ coins: "many" });
    // @ts-expect-error -- A time is a number.
    player.update("now");
    // @ts-expect-error -- An imported message has its types too.
    console.log(order.item?.colour);
}
