/** @import {Context, Picture, ReplayState} from "./types.js" */
import { remember } from "./address.js";
import { Refusal } from "./api.js";
import { el, patch } from "./dom.js";
import { formatNumber, messageOf } from "./format.js";
import { describe, waitAfter } from "./pictures.js";
import { Poller } from "./poller.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { badge, button, emptyState, heading } from "./widgets.js";

/** Between the requests of a long seek, so that a replay that makes no headway is not asked without pause. */
const SEEK_WAIT_MS = 20;

/** @param {Context} context @param {string} name */
export function replayScreen(context, name) {
    const { query, signal } = context;
    const linkedTick = /^\d+$/.test(query.get("tick") ?? "") ? Number(query.get("tick")) : undefined;
    const stage = new Stage(context, ["replays", name], () => poller.wake());
    const timeline = new Timeline(linkedTick, () => poller.wake());
    const summary = el("span", {}, "Loading…");
    const verdict = el("span", "row");
    const difference = el("p", "problem");
    let isSeeking = false;
    let knowsLength = false;
    stage.map.notify(emptyState("Opening the replay…", "The server plays it again from its start."));

    /** @param {Picture} picture */
    const show = async (picture) => {
        stage.map.notify();
        stage.show(picture, timeline.isPlaying);
        patch(summary, describe(picture));
        if (!timeline.isPlaying) remember("tick", String(picture.tick));
        await stage.inspect(picture.tick);
    };

    const refresh = async () => {
        if (!isSeeking) timeline.advance();
        const asked = timeline.wanted;
        // A recording may still be growing. The server measures it anew only for a request that names no tick.
        const picture = await stage.fetchPicture(knowsLength ? asked : undefined);
        const { replay, tick } = picture;
        if (!replay || signal.aborted) return Infinity;
        knowsLength = true;
        timeline.describe(replay, picture.tick_period_ms);
        patch(verdict, verdictOf(replay));
        patch(difference, replay.difference && messageOf(replay.difference));

        const goal = Math.min(replay.last_tick, Math.max(replay.first_tick, asked ?? tick));
        isSeeking = tick !== goal;
        if (isSeeking) {
            const bar = el("progress", { max: goal - replay.first_tick || 1, value: tick - replay.first_tick });
            stage.map.notify(emptyState(`Playing up to tick ${formatNumber(goal)}…`, bar));
            return SEEK_WAIT_MS;
        }
        await show(picture);
        return timeline.isPlaying ? waitAfter(picture) : Infinity;
    };

    // Each try may start a process in the server, so a refusal is not tried again until the user asks.
    const refreshUnlessRefused = () =>
        refresh().catch((error) => {
            if (!(error instanceof Refusal)) throw error;
            showFailure(error);
            return Infinity;
        });
    /** @param {unknown} error */
    const showFailure = (error) => {
        const retry = button("Try again", () => poller.wake());
        stage.map.notify(emptyState("The replay cannot be shown", messageOf(error), el("br"), retry));
    };
    const poller = new Poller(signal, refreshUnlessRefused, showFailure);

    const top = heading(el("span", "mono clipped", name), summary, verdict, stage.viewerChooser);
    return el("div", "page full", top, difference, stage.element, timeline.element);
}

/** @param {ReplayState} replay */
function verdictOf({ compared, differs_at }) {
    if (differs_at !== null) return badge(`Differs at tick ${formatNumber(differs_at)}`, "bad");
    return compared ? badge("Matches the recording so far", "good") : badge("Not compared", "warn");
}
