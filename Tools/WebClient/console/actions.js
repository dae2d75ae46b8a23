// What an operator can do to players and to the server. Each action asks first.
/** @import {Api} from "./api.js" */
/** @import {Player} from "./types.js" */
/** @import {Vitals} from "./vitals.js" */
import { confirmAction } from "./dialog.js";
import { el } from "./dom.js";
import { labelled, option } from "./widgets.js";

const BAN_SECONDS = { "1 hour": 3600, "1 day": 86_400, "1 week": 604_800, "30 days": 2_592_000 };

/**
 * The server takes a quoted player as a name, and a JavaScript number would round a 64-bit id.
 * @param {string} id
 * @param {object} [others]
 */
function bodyWithPlayer(id, others = {}) {
    const members = JSON.stringify(others).slice(1, -1);
    return `{"player":${BigInt(id)}${members && ","}${members}}`;
}

function reasonInput() {
    return el("input", { maxlength: 200, placeholder: "Optional; the player is told" });
}

/** @param {Api} api @param {Player} player */
export function kick(api, player) {
    const reason = reasonInput();
    const text = "They are disconnected at once, and may log in again.";
    const fields = [labelled("Reason", reason)];
    confirmAction({ title: `Kick ${player.name}?`, text, fields, verb: "Kick", isDestructive: true }, async () => {
        await api.post("../kick", bodyWithPlayer(player.id, { reason: reason.value || undefined }));
        return `Kicked ${player.name}.`;
    });
}

/** @param {Api} api @param {Player} player */
export function ban(api, player) {
    const reason = reasonInput();
    const lengths = Object.entries(BAN_SECONDS).map(([label, seconds]) => option(String(seconds), label));
    const length = el("select", {}, ...lengths, option("", "For good"));
    const text = player.guest
        ? `A guest is banned by address, so this shuts out everyone at ${player.address ?? "theirs"}.`
        : "They are disconnected at once, and cannot log in until the ban ends.";
    const fields = [labelled("Reason", reason), labelled("Length", length)];
    confirmAction({ title: `Ban ${player.name}?`, text, fields, verb: "Ban", isDestructive: true }, async () => {
        const terms = { reason: reason.value || undefined, seconds: Number(length.value) || undefined };
        await api.post("../ban", bodyWithPlayer(player.id, terms));
        return `Banned ${player.name}, ${player.guest ? `at ${player.address}` : `whose id is ${player.id}`}.`;
    });
}

/** @param {Api} api */
export function unban(api) {
    const kind = el("select", {}, option("name", "Name"), option("id", "Player id"), option("address", "Address"));
    const who = el("input", { required: true, maxlength: 200 });
    const text = "A guest was banned by address. Anyone else is found by name or by id.";
    const fields = [labelled("Find by", kind), labelled("Who", who)];
    confirmAction({ title: "Lift a ban", text, fields, verb: "Lift the ban" }, async () => {
        const value = who.value.trim();
        if (kind.value === "id" && !/^\d+$/.test(value)) throw new Error("a player's id has only digits");
        const key = kind.value === "address" ? "address" : "player";
        await api.post("../unban", kind.value === "id" ? bodyWithPlayer(value) : { [key]: value });
        return `${value} is not banned now.`;
    });
}

/** @param {Api} api */
export function announce(api) {
    const message = el("input", { required: true, maxlength: 500, placeholder: "The server restarts in five minutes" });
    const fields = [labelled("Message", message)];
    confirmAction({ title: "Announce", text: "Every player gets this message.", fields, verb: "Send" }, async () => {
        await api.post("../announce", { text: message.value });
        return "The announcement was sent.";
    });
}

/** @param {Api} api @param {Vitals} vitals */
export function toggleDraining(api, vitals) {
    const draining = !vitals.overview.draining;
    const start = {
        title: "Drain this server?",
        text: "New players are turned away, and those who are here play on. A cluster takes the rooms over.",
        verb: "Drain",
        isDestructive: true,
    };
    const stop = { title: "Stop draining?", text: "The server takes new players again.", verb: "Stop draining" };
    confirmAction(draining ? start : stop, async () => {
        await api.post("../drain", { draining });
        vitals.refresh();
        return draining ? "The server is draining." : "The server takes new players.";
    });
}
