/** @import {Api} from "./api.js" */
/** @import {Context, Profile} from "./types.js" */
import { linkTo } from "./address.js";
import { apiPath } from "./api.js";
import { toast } from "./dialog.js";
import { el, patch } from "./dom.js";
import { formatMs } from "./format.js";
import { Poller } from "./poller.js";
import { codeTable, componentTable, overrunTable, packetTable, phaseTable, tickFigures } from "./profileTables.js";
import { findRooms, noRooms } from "./roomsScreen.js";
import { TickBars } from "./tickBars.js";
import { button, card, heading, option, Problem, searchBox } from "./widgets.js";

const PERIOD_MS = 1000;
/** How long the browser has to start saving a file. */
const DOWNLOAD_MS = 60_000;

/** Moves on to the profile of the slowest room, once there is one. @param {Context} context */
export function slowestRoomScreen({ api, signal }) {
    const body = el("div", "card");
    const problem = new Problem();
    const look = async () => {
        const [slowest] = (await findRooms(api, { order: "slowest" })).rooms;
        problem.clear();
        if (!slowest) patch(body, noRooms());
        else if (!signal.aborted) location.replace(linkTo(["profiler", slowest.id]));
        return PERIOD_MS;
    };
    new Poller(signal, look, problem.showRefusal);
    return el("div", "page", heading("Profiler", "Where a room's time and bytes go"), problem.element, body);
}

/** @param {Context} context @param {string} room */
export function profilerScreen({ api, vitals, signal }, room) {
    /** @type {Profile | undefined} */
    let profile;
    let search = "";
    let isPaused = false;
    const problem = new Problem();
    const bars = new TickBars(signal);
    const figures = el("div", "figures");
    const parts = {
        code: el("div"),
        phases: el("div"),
        components: el("div"),
        packets: el("div"),
        overruns: el("div"),
    };

    const refresh = async () => {
        if (isPaused) return Infinity;
        /** @type {Profile} */
        const answer = await api.get(apiPath(["rooms", room, "profile"]));
        if (isPaused) return Infinity;
        profile = answer;
        problem.clear();
        bars.show(profile);
        patch(figures, ...tickFigures(profile));
        patch(parts.code, codeTable(profile, search));
        patch(parts.phases, phaseTable(profile));
        patch(parts.components, componentTable(profile));
        patch(parts.packets, packetTable(vitals.packetRates));
        patch(parts.overruns, overrunTable(profile));
        // The first request only switches the timing on.
        return profile.ticks.length > 0 ? PERIOD_MS : PERIOD_MS / 4;
    };
    const poller = new Poller(signal, refresh, problem.showRefusal);

    const pause = button("Freeze", togglePause, { icon: "pause" });
    pause.ariaPressed = "false";
    function togglePause() {
        isPaused = !isPaused;
        pause.ariaPressed = String(isPaused);
        poller.wake();
    }
    const filter = searchBox("Search by name", "", (text) => {
        search = text;
        if (profile) patch(parts.code, codeTable(profile, search));
    });
    const save = () => saveTrace(api, room).catch((error) => problem.show(error));
    const note = (/** @type {string} */ text) => [el("span", "muted", text)];

    return el(
        "div",
        "page profiler",
        heading(
            "Profiler",
            "The room is timed exactly while you look",
            roomChooser(api, room, signal),
            el("a", { class: "button", href: linkTo(["rooms", room]) }, "Watch"),
            pause,
            button("Export trace", save, { icon: "download", class: "primary" }),
        ),
        problem.element,
        card("Ticks", note("by phase"), figures, bars.element),
        el(
            "div",
            "columns uneven",
            card("Scripts and systems", [filter], parts.code),
            card("Phases", [], parts.phases),
        ),
        el(
            "div",
            "columns",
            card("Bytes by component", note("estimated, to this room's clients"), parts.components),
            card("Bytes by packet", note("the whole server"), parts.packets),
        ),
        card("Overruns", note("the last ten"), parts.overruns),
    );
}

/** @param {Api} api @param {string} current @param {AbortSignal} signal */
function roomChooser(api, current, signal) {
    const chooser = el("select", { "aria-label": "Room" }, option(current));
    chooser.addEventListener("change", () => (location.hash = linkTo(["profiler", chooser.value])));
    const refresh = async () => {
        const { rooms } = await findRooms(api, { order: "slowest" });
        // The choices hold still while the user is choosing.
        if (document.activeElement !== chooser) {
            const choices = rooms.map(({ id, type, tick_ms }) => option(id, `${type} ${id} · ${formatMs(tick_ms)}`));
            patch(chooser, !rooms.some((room) => room.id === current) && option(current), ...choices);
            chooser.value = current;
        }
        return 5 * PERIOD_MS;
    };
    // The profile's own request reports a server in trouble.
    new Poller(signal, refresh, () => undefined);
    return chooser;
}

/** A plain link could not send the token, so the file is fetched first. @param {Api} api @param {string} room */
async function saveTrace(api, room) {
    const trace = await api.getText(apiPath(["rooms", room, "trace"]));
    const href = URL.createObjectURL(new Blob([trace], { type: "application/json" }));
    el("a", { href, download: `${room}.trace.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
    toast("Open the file at ui.perfetto.dev.");
}
