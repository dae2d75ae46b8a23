// Asks the server for the pictures of a room or a replay.
/** @import {Api} from "./api.js" */
/** @import {MapView} from "./mapView.js" */
/** @import {Picture} from "./types.js" */
import { apiPath } from "./api.js";
import { formatCount, formatNumber } from "./format.js";

const LEAST_WAIT_MS = 100;
const WAIT_MS_PER_THING = 0.04;

/**
 * @param {Api} api
 * @param {string[]} source As in ["rooms", id] or ["replays", name].
 * @param {MapView} map The scenery that it already has is not sent again.
 * @param {number} [tick]
 * @returns {Promise<Picture>}
 */
export function fetchPicture(api, source, map, tick) {
    const parameters = { scenery: map.scene.picture?.scenery_key, player: map.viewer, tick };
    return api.get(apiPath([...source, "picture"], parameters));
}

/** A picture takes time from the room's own tick, so a large room is asked less often. @param {Picture} picture */
export function waitAfter(picture) {
    return Math.max(LEAST_WAIT_MS, picture.things.length * WAIT_MS_PER_THING);
}

/** @param {Picture} picture */
export function describe({ tick, players, things, view }) {
    const facts = [
        `Tick ${formatNumber(tick)}`,
        formatCount(players.length, "player"),
        formatCount(things.length, "thing"),
    ];
    if (view) facts.push(`${formatNumber(view.things.length)} in view`);
    return facts.join(" · ");
}
