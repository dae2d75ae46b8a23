import { el } from "./dom.js";
import { button, Problem } from "./widgets.js";

const TOAST_MS = 6000;

/** @param {string} text */
export function toast(text) {
    const note = el("p", "toast", text);
    document.getElementById("toasts")?.append(note);
    setTimeout(() => note.remove(), TOAST_MS);
}

/**
 * Asks before an action. If the action fails, the dialog stays open with the reason and with what was typed.
 * @param {object} question
 * @param {string} question.title
 * @param {string} question.text
 * @param {HTMLElement[]} [question.fields]
 * @param {string} question.verb
 * @param {boolean} [question.isDestructive]
 * @param {() => Promise<string>} act It returns a sentence that says what was done.
 */
export function confirmAction({ title, text, fields = [], verb, isDestructive = false }, act) {
    const problem = new Problem();
    const submit = el("button", `button ${isDestructive ? "danger" : "primary"}`, verb);
    const cancel = button("Cancel", () => dialog.close());
    const form = el("form", "stack", el("h2", {}, title), el("p", "muted", text), ...fields, problem.element);
    form.append(el("footer", {}, cancel, submit));
    const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
    form.addEventListener("submit", async (event) => {
        event.preventDefault();
        submit.disabled = true;
        try {
            toast(await act());
            dialog.close();
        } catch (error) {
            problem.show(error);
            submit.disabled = false;
        }
    });
    document.body.append(dialog);
    dialog.showModal();
}
