/** @import {Column} from "./table.js" */
/** @import {Context, Player} from "./types.js" */
import { ban, kick, unban } from "./actions.js";
import { linkTo } from "./address.js";
import { apiPath } from "./api.js";
import { el } from "./dom.js";
import { listScreen } from "./listScreen.js";
import { badge, button, emptyState } from "./widgets.js";

/** @param {Player} player */
function roomCell({ id, room, room_type }) {
    if (room === null) return el("span", "muted", "In no room");
    const link = el("a", { href: linkTo(["rooms", room], { player: id }), class: "mono" }, room);
    return el("span", "row", room_type, link);
}

/** @param {Context} context */
export function playersScreen(context) {
    const { api } = context;
    /** @param {Player} player */
    const actionsCell = (player) =>
        el(
            "span",
            { class: "row", "data-key": `${player.address} ${player.name}` },
            button("Kick", () => kick(api, player), { class: "small" }),
            button("Ban", () => ban(api, player), { class: "small risky" }),
        );
    /** @type {Column<Player>[]} */
    const columns = [
        {
            title: "Name",
            cell: ({ name, guest }) => el("span", "row", el("bdi", "name", name), guest && badge("guest")),
        },
        { title: "Id", class: "mono muted optional", cell: (player) => player.id },
        { title: "Room", cell: roomCell },
        { title: "Address", cell: ({ address }) => (address ? el("span", "mono", address) : badge("dropped", "warn")) },
        { title: "Actions", class: "number", cell: actionsCell },
    ];
    return listScreen(context, {
        title: "Players",
        noun: "player",
        columns,
        keyOf: (player) => player.id,
        load: async (search) => {
            /** @type {{total: number, players: Player[]}} */
            const { total, players } = await api.get(apiPath(["players"], { search }));
            return { total, rows: players };
        },
        whenEmpty: () => {
            const playground = el("a", { href: linkTo(["playground"]) }, "playground");
            return emptyState("Nobody is here", "Connect a client, or add a test player in the ", playground, ".");
        },
        tools: [button("Lift a ban", () => unban(api))],
    });
}
