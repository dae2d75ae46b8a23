// The server gives a reason and a phrase. A player needs a sentence that says what happened.
import { Reason } from "../library/index.js";

/** How far a client had come when it ended. */
export type Stage = "loggingIn" | "resuming" | "playing";

export function asSentence(phrase: string): string {
    return phrase.charAt(0).toUpperCase() + phrase.slice(1) + (/[.!?]$/.test(phrase) ? "" : ".");
}

export function explainEnd(stage: Stage, reason: Reason, text: string): string {
    const given = text ? ` The reason given is “${text}”.` : "";
    if (reason === Reason.KICKED) return `You were removed from the server.${given}`;
    if (reason === Reason.BANNED) return `You are banned from this server.${given}`;
    if (reason === Reason.REPLACED) return "You have logged in from another tab or device, so this one has stopped.";
    if (reason === Reason.VERSION_MISMATCH) return `This page does not suit the server. Try reloading it.${given}`;
    if (reason === Reason.CONNECTION_LOST) return "The server cannot be reached. Check that it runs, and try again.";
    if (reason === Reason.DENIED && stage !== "loggingIn")
        return "You were away for too long to resume. Log in to your account, or start as a new guest.";
    const event = stage === "playing" ? "The connection has ended" : "You could not log in";
    return text ? asSentence(`${event}: ${text}`) : `${event}.`;
}
