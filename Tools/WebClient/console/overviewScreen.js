/** @import {Column} from "./table.js" */
/** @import {PlotSpec} from "./timePlot.js" */
/** @import {ClusterServer, Context} from "./types.js" */
/** @import {Sample, Vitals} from "./vitals.js" */
import { remember } from "./address.js";
import { el, patch } from "./dom.js";
import { formatCount, formatMs, formatNumber, formatPercent, formatRate } from "./format.js";
import { table } from "./table.js";
import { COLORS, seriesColor } from "./theme.js";
import { TimePlot } from "./timePlot.js";
import { HISTORY_MS } from "./vitals.js";
import { badge, card, emptyState, heading, option } from "./widgets.js";

const SPANS_MINUTES = [1, 5, HISTORY_MS / 60_000];

/** @type {PlotSpec[]} */
const PLOTS = [
    {
        title: "Players",
        format: formatNumber,
        leastPeak: 4,
        series: () => [
            { label: "players", color: COLORS.teal, read: (sample) => sample.players },
            { label: "connections", color: COLORS.blue, read: (sample) => sample.connections },
        ],
    },
    {
        title: "Rooms",
        format: formatNumber,
        leastPeak: 4,
        series: () => [{ label: "open", color: COLORS.violet, read: (sample) => sample.rooms }],
    },
    {
        title: "Tick time",
        format: formatMs,
        leastPeak: 0.4,
        series: () => [
            { label: "mean", color: COLORS.teal, read: (sample) => sample.meanTickMs },
            { label: "p99", color: COLORS.amber, read: (sample) => sample.p99TickMs },
        ],
    },
    {
        title: "Bandwidth",
        format: formatRate,
        leastPeak: 1000,
        series: () => [
            { label: "out", color: COLORS.blue, read: (sample) => sample.bytesOut },
            { label: "in", color: COLORS.pink, read: (sample) => sample.bytesIn },
        ],
    },
    {
        title: "Save lag",
        format: formatMs,
        leastPeak: 100,
        series: () => [{ label: "behind", color: COLORS.green, read: (sample) => sample.saveLagMs }],
    },
    {
        title: "Processor",
        format: formatPercent,
        leastPeak: 0.1,
        series: () => [{ label: "of one core", color: COLORS.orange, read: (sample) => sample.cores }],
    },
];

const nameOf = (/** @type {ClusterServer} */ server) => `${server.host}:${server.port}`;

/** @type {Column<ClusterServer>[]} */
const SERVER_COLUMNS = [
    { title: "Server", class: "mono", cell: nameOf },
    { title: "State", cell: ({ state }) => badge(state, toneOf(state)) },
    { title: "Load", class: "number", cell: (server) => formatNumber(server.load) },
    { title: "Rooms", class: "number", cell: (server) => formatNumber(server.rooms) },
];

/** @param {string} state */
function toneOf(state) {
    if (state === "serving") return "good";
    return state === "draining" ? "warn" : "bad";
}

/** @param {Vitals} vitals @returns {PlotSpec} */
function clusterPlot(vitals) {
    const series = () =>
        vitals.servers.map((server, index) => ({
            label: nameOf(server),
            color: seriesColor(index),
            read: (/** @type {Sample} */ sample) => sample.servers.find((it) => nameOf(it) === nameOf(server))?.load,
        }));
    return { title: "Load by server", format: formatNumber, leastPeak: 4, series };
}

/** @param {Context} context */
export function overviewScreen({ vitals, query, signal }) {
    const plots = PLOTS.map((spec) => new TimePlot(spec, signal));
    const loads = new TimePlot(clusterPlot(vitals), signal);
    const summary = el("span");
    const servers = el("div");
    const spans = SPANS_MINUTES.map((minutes) => option(String(minutes), formatCount(minutes, "minute")));
    const span = el("select", { "aria-label": "Time span" }, ...spans);
    span.selectedIndex = Math.max(0, SPANS_MINUTES.indexOf(Number(query.get("minutes"))));

    const refresh = () => {
        const { version, ticks, overruns } = vitals.overview;
        const sinceStart = `${formatCount(ticks, "tick")} and ${formatCount(overruns, "overrun")} since the start`;
        patch(summary, `Tickroom ${version} · ${sinceStart}`);
        for (const plot of [...plots, loads]) plot.show(vitals.samples, Number(span.value) * 60_000);
        const isAlone = vitals.servers.length === 0;
        loads.element.hidden = isAlone;
        patch(
            servers,
            isAlone
                ? emptyState("This server runs alone", "In a cluster, each server's state and load appear here.")
                : table(SERVER_COLUMNS, vitals.servers, (server) => String(server.epoch)),
        );
    };
    span.addEventListener("change", () => {
        remember("minutes", span.value);
        refresh();
    });
    vitals.watch(refresh, signal);

    return el(
        "div",
        "page",
        heading("Overview", summary, span),
        el("div", "plots", ...plots.map((plot) => plot.element)),
        el("div", "columns", card("Cluster", [], servers), loads.element),
    );
}
