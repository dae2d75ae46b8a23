// The playground's forms: to make a test player, to join a room, and to send a packet or a call.
/** @import {Child} from "./dom.js" */
/** @import {Editor} from "./messageForm.js" */
/** @import {TestPlayer} from "./testPlayer.js" */
/** @import {Catalog} from "./types.js" */
import { el, patch } from "./dom.js";
import { messageEditor } from "./messageForm.js";
import { emptyState, labelled, option, Problem } from "./widgets.js";

/**
 * A form that shows why its action failed, and keeps what was typed.
 * @param {HTMLButtonElement} submit
 * @param {() => Promise<void>} act
 * @param {Child[]} fields
 */
function actionForm(submit, act, ...fields) {
    const problem = new Problem();
    let isBusy = false;
    const onsubmit = async (/** @type {Event} */ event) => {
        event.preventDefault();
        if (isBusy) return;
        isBusy = true;
        problem.clear();
        await act().catch((error) => problem.show(error));
        isBusy = false;
    };
    return el("form", { class: "stack", onsubmit }, ...fields, problem.element, submit);
}

/** @param {TestPlayer} player */
export function connectForm(player) {
    const name = el("input", { required: true, maxlength: 64, value: "Tester", autocomplete: "off" });
    const submit = el("button", "button primary", "Connect");
    return actionForm(submit, () => player.create(name.value.trim()), labelled("Name", name));
}

/** @param {TestPlayer} player @param {Catalog} catalog @param {() => void} onJoin */
export function joinForm(player, { room_types: types }, onJoin) {
    const chooser = el("select", {}, ...types.map(({ name }) => option(name)), option("", "A room by its id"));
    const details = el("div", "options");
    /** @type {() => object} */
    let read;
    const showDetails = () => {
        const type = types.find(({ name }) => name === chooser.value);
        if (!type) {
            const id = el("input", { required: true, class: "mono" });
            details.replaceChildren(labelled("Room id", id));
            read = () => ({ room: id.value.trim() });
            return;
        }
        const inputs = Object.entries(type.options).map(([name, usual]) => el("input", { name, placeholder: usual }));
        details.replaceChildren(...inputs.map((input) => labelled(input.name, input)));
        read = () => {
            const given = inputs.filter((input) => input.value).map((input) => [input.name, input.value]);
            return { type: type.name, options: Object.fromEntries(given) };
        };
    };
    chooser.addEventListener("change", showDetails);
    showDetails();
    const join = () => player.request("join", read()).then(onJoin);
    return actionForm(el("button", "button", "Join"), join, labelled("Room type", chooser), details);
}

/** @param {TestPlayer} player @param {Catalog} catalog */
export function sendForm(player, { calls, packets, messages }) {
    const choices = [
        ...calls.map(({ name, request }) => ({ name, type: request, isCall: true })),
        ...packets.map(({ name, type }) => ({ name, type, isCall: false })),
    ];
    if (choices.length === 0) return emptyState("Nothing to send", "This game has no packets or calls of its own.");
    /** @param {string} label @param {{name: string}[]} members */
    const group = (label, members) =>
        members.length > 0 && el("optgroup", { label }, ...members.map(({ name }) => option(name)));
    const chooser = el("select", {}, group("Calls", calls), group("Packets", packets));
    const fields = el("div");
    const submit = el("button", "button primary");
    /** Each keeps what was typed into it while another is chosen. @type {Map<string, Editor>} */
    const editors = new Map();
    /** @type {() => Promise<void>} */
    let send;
    const showFields = () => {
        const choice = choices[chooser.selectedIndex];
        if (!choice) return;
        const { name, type, isCall } = choice;
        const editor = editors.get(name) ?? messageEditor(messages, type);
        editors.set(name, editor);
        fields.replaceChildren(editor.element);
        patch(submit, isCall ? "Call" : "Send");
        send = async () => {
            const values = editor.read() ?? {};
            if (isCall) await player.request("call", { call: name, fields: values });
            else await player.request("send", { packet: name, fields: values });
        };
    };
    chooser.addEventListener("change", showFields);
    showFields();
    return actionForm(submit, () => send(), labelled("Packet or call", chooser), fields);
}
