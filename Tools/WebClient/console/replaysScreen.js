/** @import {Column} from "./table.js" */
/** @import {Context, ReplayFile} from "./types.js" */
import { linkTo } from "./address.js";
import { apiPath } from "./api.js";
import { el } from "./dom.js";
import { formatBytes } from "./format.js";
import { listScreen } from "./listScreen.js";
import { emptyState } from "./widgets.js";

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @type {Column<ReplayFile>[]} */
const COLUMNS = [
    { title: "Replay", class: "mono", cell: ({ name }) => el("a", { href: linkTo(["replays", name]) }, name) },
    { title: "Last written", class: "number", cell: (file) => DATE.format(file.modified_s * 1000) },
    { title: "Size", class: "number", cell: (file) => formatBytes(file.bytes) },
];

/** @param {Context} context */
export function replaysScreen(context) {
    let isRecording = false;
    return listScreen(context, {
        title: "Replays",
        noun: "replay",
        columns: COLUMNS,
        keyOf: (file) => file.name,
        load: async (search) => {
            /** @type {{recording: boolean, replays: ReplayFile[]}} */
            const { recording, replays } = await context.api.get(apiPath(["replays"], { search }));
            isRecording = recording;
            return { total: replays.length, rows: replays };
        },
        whenEmpty: () => {
            if (isRecording)
                return emptyState("No replays yet", "The server is recording. Each room gets a file here.");
            const flag = el("code", {}, "--record");
            return emptyState("This server does not record", "Start it with ", flag, ", and each room gets a replay.");
        },
    });
}
