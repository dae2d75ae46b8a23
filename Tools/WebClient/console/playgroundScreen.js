/** @import {Api} from "./api.js" */
/** @import {TestPlayer} from "./testPlayer.js" */
/** @import {Catalog, Context} from "./types.js" */
import { linkTo } from "./address.js";
import { apiPath } from "./api.js";
import { el, patch } from "./dom.js";
import { EventLog } from "./eventLog.js";
import { messageOf } from "./format.js";
import { MapView } from "./mapView.js";
import { fetchPicture, waitAfter } from "./pictures.js";
import { connectForm, joinForm, sendForm } from "./playgroundForms.js";
import { Poller } from "./poller.js";
import { Steering } from "./steering.js";
import { badge, button, card, emptyState, heading, Problem } from "./widgets.js";

/** @param {Context} context */
export function playgroundScreen({ api, testPlayer: player, signal }) {
    const problem = new Problem();
    const map = playerMap(api, player, signal);
    const log = new EventLog();
    const steering = new Steering(signal, () => player.syncNow());
    map.element.append(steering.element);
    map.canvas.ariaLabel = "The room from above. W, A, S and D or the arrow keys steer, and 1 to 8 press buttons.";
    player.steerBy(() => {
        const avatar = map.scene.avatarOf(map.viewer);
        const target = map.pointedPlace();
        return steering.read(avatar && target && { x: target.x - avatar.x, y: target.y - avatar.y });
    }, signal);

    const connect = connectForm(player);
    const identity = el("div", "who");
    const join = el("fieldset");
    const send = el("fieldset");
    const loadCatalog = async () => {
        /** @type {Catalog} */
        const catalog = await api.get(apiPath(["playground"]));
        // A wake, as when the tab is shown again, must not empty the forms.
        if (!join.hasChildNodes()) {
            join.append(joinForm(player, catalog, () => map.canvas.focus()));
            send.append(sendForm(player, catalog));
        }
        problem.clear();
        return Infinity;
    };
    new Poller(signal, loadCatalog, problem.showRefusal);

    const syncProblem = new Problem();
    const quit = () => player.quit().catch((error) => problem.show(error));
    const refresh = () => {
        const status = player.exists ? player.status : undefined;
        const isConnected = status?.state === "connected";
        connect.hidden = player.exists;
        identity.hidden = join.hidden = !player.exists;
        join.disabled = send.disabled = !isConnected;
        steering.element.hidden = !status?.room;
        const state = isConnected ? badge("connected", "good") : badge("connecting", "warn");
        const room = status?.room && el("a", { class: "mono", href: linkTo(["rooms", status.room]) }, status.room);
        patch(
            identity,
            el("p", "row", el("bdi", "name clipped", status?.name), state, button("Quit", quit, { class: "small" })),
            el("p", "muted", room ? "In room " : "In no room", room),
        );
        if (player.failure === undefined) syncProblem.clear();
        else syncProblem.showRefusal(player.failure);
        log.show(player.events);
    };
    player.addEventListener("change", refresh, { signal });
    refresh();

    const forms = el("div", "forms", card("Test player", [], connect, identity, join), card("Send", [], send));
    return el(
        "div",
        "page full",
        heading("Playground", "Steer with W, A, S and D, aim with the pointer, and press buttons with 1 to 8"),
        problem.element,
        syncProblem.element,
        el("div", "playground", forms, map.element, log.element),
    );
}

/** A map of whichever room the player is in. @param {Api} api @param {TestPlayer} player @param {AbortSignal} signal */
function playerMap(api, player, signal) {
    const map = new MapView(signal);
    // What is known of an unwatched player is seconds old, so its room is undefined until the next answer.
    let currentRoom = player.exists ? undefined : "";
    let shownRoom = "";
    const refresh = async () => {
        const room = currentRoom;
        if (room === undefined) return Infinity;
        if (room !== shownRoom) map.clear();
        shownRoom = room;
        if (!room) {
            map.notify(emptyState("Not in a room", "Connect a test player and join a room to see it here."));
            return Infinity;
        }
        map.viewer = player.status?.id ?? "";
        const picture = await fetchPicture(api, ["rooms", room], map);
        const hadAvatar = map.scene.avatarOf(map.viewer) !== undefined;
        map.notify();
        map.show(picture, true);
        const avatar = map.scene.avatarOf(map.viewer);
        if (avatar && !hadAvatar) {
            map.select(avatar.id);
            map.frameViewer();
        }
        return waitAfter(picture);
    };
    const poller = new Poller(signal, refresh, (error) => map.notify(emptyState("No picture", messageOf(error))));
    const onChange = () => {
        const before = currentRoom;
        currentRoom = (player.exists && player.status?.room) || "";
        if (currentRoom !== before) poller.wake();
    };
    player.addEventListener("change", onChange, { signal });
    return map;
}
