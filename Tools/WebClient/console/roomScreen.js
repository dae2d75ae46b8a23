/** @import {Context} from "./types.js" */
import { linkTo } from "./address.js";
import { isNotFound } from "./api.js";
import { el, patch } from "./dom.js";
import { messageOf } from "./format.js";
import { icon } from "./icons.js";
import { describe, waitAfter } from "./pictures.js";
import { Poller } from "./poller.js";
import { findRooms } from "./roomsScreen.js";
import { Stage } from "./stage.js";
import { emptyState, heading } from "./widgets.js";

/** A room, live. @param {Context} context @param {string} id */
export function roomScreen(context, id) {
    const { api, signal } = context;
    const stage = new Stage(context, ["rooms", id], () => poller.wake());
    const type = el("span", {}, "Room");
    const summary = el("span", {}, "Loading…");

    const refresh = async () => {
        const isFirst = !stage.map.scene.picture;
        const picture = await stage.fetchPicture();
        stage.map.notify();
        stage.show(picture, true);
        patch(summary, describe(picture));
        await stage.inspect();
        if (isFirst) {
            const { rooms } = await findRooms(api, { search: id });
            patch(type, rooms.find((room) => room.id === id)?.type ?? "Room");
        }
        return waitAfter(picture);
    };
    const poller = new Poller(signal, refresh, (error) => {
        const others = el("a", { href: linkTo(["rooms"]) }, "another room");
        if (isNotFound(error)) stage.map.notify(emptyState("This room is not open", "Choose ", others, "."));
        else stage.map.notify(emptyState("The picture has stopped", messageOf(error)));
    });

    const title = el("span", "row", type, el("span", "mono muted", id));
    const profile = el("a", { class: "button", href: linkTo(["profiler", id]) }, icon("profiler"), "Profile");
    return el("div", "page full", heading(title, summary, stage.viewerChooser, profile), stage.element);
}
