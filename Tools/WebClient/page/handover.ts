import { recall, remember } from "./storage.js";

const ENTRY = "resumeToken";

/**
 * Hands the resume token on to the next page in this tab, and returns the one that the last page left.
 *
 * A duplicated tab gets a copy of the session storage, and with a token it would take the player away from the first
 * tab. So the token is stored only from the moment at which one page goes until the next has started.
 */
export function handOverToken(currentToken: () => string): string {
    const erase = (): void => remember("sessionStorage", ENTRY, "");
    addEventListener("pagehide", () => remember("sessionStorage", ENTRY, currentToken()));
    // The Back button may wake this very page, whose client still has its token.
    addEventListener("pageshow", ({ persisted }) => persisted && erase());
    const token = recall("sessionStorage", ENTRY);
    erase();
    return token;
}
