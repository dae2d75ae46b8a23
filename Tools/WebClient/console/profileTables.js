// The profiler's figures and tables, each made afresh from an answer.
/** @import {Column} from "./table.js" */
/** @import {PacketTraffic, Profile, ProfileRow} from "./types.js" */
import { el } from "./dom.js";
import { formatMs, formatNumber, formatPercent, formatRate } from "./format.js";
import { table } from "./table.js";
import { COLORS, seriesColor } from "./theme.js";
import { badge, emptyState, meter, swatch } from "./widgets.js";

/** @param {Profile} profile */
function meanTickMs({ ticks }) {
    return ticks.reduce((sum, tick) => sum + tick.ms, 0) / Math.max(1, ticks.length);
}

/** @param {Profile} profile @param {string} phase */
function colorOf(profile, phase) {
    const order = profile.phases.indexOf(phase);
    return order < 0 ? COLORS.muted : seriesColor(order);
}

/** @param {Profile} profile @returns {Column<ProfileRow>[]} */
function timeColumns(profile) {
    const whole = meanTickMs(profile);
    /** @param {ProfileRow} row */
    const mean = (row) => meter(row.mean_ms / whole, colorOf(profile, row.phase), formatMs(row.mean_ms));
    return [
        { title: "Mean", class: "number", cell: mean },
        { title: "Worst", class: "number", cell: (row) => formatMs(row.max_ms) },
    ];
}

/** @param {Profile} profile */
export function tickFigures(profile) {
    const { ticks, tick_period_ms: budget } = profile;
    const mean = meanTickMs(profile);
    const worst = Math.max(0, ...ticks.map((tick) => tick.ms));
    /** @param {string} text @param {string} label @param {boolean} isBad */
    const figure = (text, label, isBad) =>
        el("p", {}, el("b", { class: isBad && "bad" }, ticks.length > 0 ? text : "–"), el("span", {}, label));
    return [
        figure(formatMs(mean), "mean", mean > budget),
        figure(formatMs(worst), "worst", worst > budget),
        figure(formatPercent(mean / budget), `of the ${formatMs(budget)} between ticks`, mean > budget),
    ];
}

/** @param {Profile} profile */
export function phaseTable(profile) {
    const orderOf = (/** @type {ProfileRow} */ row) => profile.phases.indexOf(row.phase);
    const rows = profile.rows.filter((row) => row.kind === "phase").sort((a, b) => orderOf(a) - orderOf(b));
    if (rows.length === 0) return emptyState("Timing…", "The first ticks are being measured.");
    const name = (/** @type {ProfileRow} */ row) => el("span", "row", swatch(colorOf(profile, row.phase)), row.name);
    return table([{ title: "Phase", cell: name }, ...timeColumns(profile)], rows, (row) => row.name);
}

/** The slowest come first. @param {Profile} profile @param {string} search */
export function codeTable(profile, search) {
    const rows = profile.rows
        .filter((row) => row.kind !== "phase" && `${row.name} ${row.kind}`.toLowerCase().includes(search.toLowerCase()))
        .sort((a, b) => b.mean_ms - a.mean_ms);
    if (rows.length === 0 && search) return emptyState(`Nothing matches “${search}”`, "Try fewer letters.");
    if (rows.length === 0)
        return emptyState("Nothing has run yet", "Scripts, systems and handlers appear as they run.");
    /** @type {Column<ProfileRow>[]} */
    const columns = [
        { title: "Name", cell: (row) => el("span", "row", el("span", "name clipped", row.name), badge(row.kind)) },
        { title: "Phase", class: "muted optional", cell: (row) => row.phase },
        { title: "Calls a tick", class: "number", cell: (row) => formatNumber(row.calls) },
        ...timeColumns(profile),
    ];
    return table(columns, rows, (row) => `${row.phase} ${row.kind} ${row.name}`);
}

/** @param {Profile} profile */
export function componentTable({ components }) {
    const rows = [...components].sort((a, b) => b.bytes_per_second - a.bytes_per_second);
    if (rows.length === 0) return emptyState("Nothing is being sent", "No player sees a replicated component change.");
    const total = rows.reduce((sum, row) => sum + row.bytes_per_second, 0);
    /** @type {Column<Profile["components"][number]>[]} */
    const columns = [
        { title: "Component", cell: (row) => row.name },
        {
            title: "Sent",
            class: "number",
            cell: ({ bytes_per_second: rate }) => meter(rate / total, COLORS.blue, formatRate(rate)),
        },
    ];
    return table(columns, rows, (row) => row.name);
}

/** @param {PacketTraffic[]} rates */
export function packetTable(rates) {
    const bytesOf = (/** @type {PacketTraffic} */ packet) => packet.bytes_in + packet.bytes_out;
    const rows = rates.filter((packet) => bytesOf(packet) > 0).sort((a, b) => bytesOf(b) - bytesOf(a));
    if (rows.length === 0) return emptyState("No packets", "Nothing came or went in the last second.");
    const total = rows.reduce((sum, packet) => sum + bytesOf(packet), 0);
    const rateOrDash = (/** @type {number} */ rate) => (rate > 0 ? formatRate(rate) : "–");
    /** @type {Column<PacketTraffic>[]} */
    const columns = [
        { title: "Packet", class: "mono", cell: (packet) => packet.name || String(packet.id) },
        { title: "A second", class: "number", cell: (packet) => formatNumber(packet.packets_in + packet.packets_out) },
        { title: "In", class: "number", cell: ({ bytes_in }) => rateOrDash(bytes_in) },
        {
            title: "Out",
            class: "number",
            cell: ({ bytes_out }) => meter(bytes_out / total, COLORS.blue, rateOrDash(bytes_out)),
        },
    ];
    return table(columns, rows, (packet) => String(packet.id));
}

/** @param {Profile} profile */
export function overrunTable({ overruns }) {
    if (overruns.length === 0) return emptyState("No overruns", "Every tick of this room has ended in time.");
    /** @type {Column<Profile["overruns"][number]>[]} */
    const columns = [
        { title: "Tick", cell: (overrun) => String(overrun.tick) },
        { title: "Took", class: "number", cell: (overrun) => formatMs(overrun.ms) },
        { title: "Where the time went", class: "wide", cell: (overrun) => overrun.text },
    ];
    const latestFirst = [...overruns].sort((a, b) => b.tick - a.tick);
    return table(columns, latestFirst, (overrun) => String(overrun.tick));
}
