import { el } from "./dom.js";
import { labelled, Problem } from "./widgets.js";

/** @param {(token: string) => Promise<void>} signIn @param {string} [reason] Why the user is here again. */
export function signInScreen(signIn, reason) {
    const problem = new Problem();
    if (reason) problem.show(reason);
    const token = el("input", { type: "password", required: true, autocomplete: "off", class: "mono" });
    const onsubmit = (/** @type {Event} */ event) => {
        event.preventDefault();
        signIn(token.value.trim()).catch((error) => problem.show(error));
    };
    const advice = el(
        "p",
        "muted",
        "The token is in the file ",
        el("code", {}, "admin.token"),
        " in the server's data directory, or in the file that the setting ",
        el("code", {}, "admin_token_file"),
        " names. This tab keeps it until you close it.",
    );
    const form = el(
        "form",
        { class: "card stack", onsubmit },
        el("img", { src: "icon.svg", alt: "", width: 44, height: 44 }),
        el("h1", {}, "Tickroom console"),
        advice,
        labelled("Admin token", token),
        problem.element,
        el("button", "button primary", "Sign in"),
    );
    return el("main", "sign-in", form);
}
