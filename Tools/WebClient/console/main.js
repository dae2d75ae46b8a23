// Moves between the sign-in screen and the console itself.
/** @import {Overview} from "./types.js" */
import { takeTokenFromAddress } from "./address.js";
import { Api, apiPath, Refusal, Unreachable } from "./api.js";
import { messageOf } from "./format.js";
import { shell } from "./shell.js";
import { signInScreen } from "./signInScreen.js";

const TOKEN_KEY = "tickroom.token";
const WRONG_TOKEN = "The server does not accept that token.";
const RETRY_MS = 1000;

/** Aborted when the sign-in screen or the console gives way to the other. */
let lifetime = new AbortController();

/** @param {(signal: AbortSignal) => HTMLElement} build */
function show(build) {
    lifetime.abort();
    lifetime = new AbortController();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    document.getElementById("app")?.replaceChildren(build(lifetime.signal));
}

/** @param {string} [problem] */
function signOut(problem) {
    sessionStorage.removeItem(TOKEN_KEY);
    document.title = "Tickroom console";
    show(() => signInScreen(signIn, problem));
    document.querySelector("input")?.focus();
}

/** Rejects with a sentence for the user. @param {string} token */
async function signIn(token) {
    // Anything else cannot travel in a header, and would look like a server that is away.
    if (!/^[ -~]+$/.test(token)) throw new Error(WRONG_TOKEN);
    const api = new Api(token);
    /** @type {Overview} */
    const overview = await api.get(apiPath(["overview"])).catch((error) => {
        throw error instanceof Refusal && error.status === 401 ? new Error(WRONG_TOKEN) : error;
    });
    sessionStorage.setItem(TOKEN_KEY, token);
    show((signal) => {
        api.addEventListener("unauthorized", () => signOut("The server's token has changed."), { signal });
        return shell(api, overview, signal, () => signOut());
    });
}

/** Signs in with a token that was not typed, and waits for a server that is away. @param {string} token */
async function resume(token) {
    try {
        await signIn(token);
    } catch (error) {
        signOut(messageOf(error));
        if (!(error instanceof Unreachable)) return;
        const retry = setTimeout(() => resume(token), RETRY_MS);
        lifetime.signal.addEventListener("abort", () => clearTimeout(retry));
    }
}

addEventListener("hashchange", () => {
    const token = takeTokenFromAddress();
    if (token) resume(token);
});

const known = takeTokenFromAddress() ?? sessionStorage.getItem(TOKEN_KEY);
if (known) resume(known);
else signOut();
