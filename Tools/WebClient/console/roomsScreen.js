/** @import {Api} from "./api.js" */
/** @import {Column} from "./table.js" */
/** @import {Context, Room} from "./types.js" */
import { linkTo, remember } from "./address.js";
import { apiPath } from "./api.js";
import { el } from "./dom.js";
import { formatMs, formatNumber } from "./format.js";
import { listScreen } from "./listScreen.js";
import { COLORS } from "./theme.js";
import { badge, emptyState, meter, option } from "./widgets.js";

/**
 * @param {Api} api
 * @param {{search?: string, order?: string}} parameters
 * @returns {Promise<{total: number, rooms: Room[]}>}
 */
export function findRooms(api, parameters) {
    return api.get(apiPath(["rooms"], parameters));
}

export function noRooms() {
    const playground = el("a", { href: linkTo(["playground"]) }, "playground");
    return emptyState("No room is open", "A room opens when a player joins it. Try that in the ", playground, ".");
}

/** @param {Room} room */
function tickCell({ tick_ms, tick_period_ms }) {
    const share = tick_ms / tick_period_ms;
    let color = COLORS.teal;
    if (share > 1) color = COLORS.red;
    else if (share > 0.5) color = COLORS.amber;
    return meter(share, color, `${formatMs(tick_ms)} of ${formatMs(tick_period_ms)}`);
}

/** @param {Room} room */
function typeCell(room) {
    return el("span", "row", room.type, room.private && badge("private"), room.locked && badge("locked", "warn"));
}

/** @param {Room} room */
function optionsCell({ options }) {
    const pairs = Object.entries(options).map(([key, value]) => `${key}=${value}`);
    return el("bdi", { class: "clipped", title: pairs.join("\n") }, pairs.join(" "));
}

/** @param {Room} room */
function linksCell({ id }) {
    const link = (/** @type {string} */ section, /** @type {string} */ label) =>
        el("a", { class: "button small", href: linkTo([section, id]) }, label);
    return el("span", "row", link("rooms", "Watch"), link("profiler", "Profile"));
}

/** @type {Column<Room>[]} */
const COLUMNS = [
    { title: "Room", class: "mono", cell: ({ id }) => el("a", { href: linkTo(["rooms", id]) }, id) },
    { title: "Type", cell: typeCell },
    { title: "Options", class: "mono muted optional", cell: optionsCell },
    { title: "Players", class: "number", cell: (it) => `${formatNumber(it.players)} / ${formatNumber(it.capacity)}` },
    { title: "Tick time", class: "number", cell: tickCell },
    { title: "Open", class: "number", cell: linksCell },
];

/** @param {Context} context */
export function roomsScreen(context) {
    const order = el("select", { "aria-label": "Order" }, option("", "By type"), option("slowest", "Slowest first"));
    if (context.query.get("order") === "slowest") order.value = "slowest";
    order.addEventListener("change", () => remember("order", order.value));
    return listScreen(context, {
        title: "Rooms",
        noun: "room",
        columns: COLUMNS,
        keyOf: (room) => room.id,
        load: async (search) => {
            const { total, rooms } = await findRooms(context.api, { search, order: order.value });
            return { total, rows: rooms };
        },
        whenEmpty: noRooms,
        tools: [order],
    });
}
