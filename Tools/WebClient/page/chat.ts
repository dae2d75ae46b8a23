import { ChatScope } from "../library/index.js";
import { ChatLog } from "./chatLog.js";
import { element, make } from "./dom.js";
import { KnownNames } from "./knownNames.js";
import { Outbox, type Message } from "./outbox.js";

function parse(typed: string): Message | undefined {
    const [, to, whisper] = /^\/w\s+("[^"]+"|\S+)\s+(.+)/i.exec(typed) ?? [];
    if (to && whisper) return { text: whisper, scope: ChatScope.CHAT_WHISPER, to: to.replaceAll('"', "") };
    const [, toAll] = /^\/all\s+(.+)/i.exec(typed) ?? [];
    if (toAll) return { text: toAll, scope: ChatScope.CHAT_SERVER, to: "" };
    // It may be a mistyped whisper, which the room must not hear.
    return typed.startsWith("/") ? undefined : { text: typed, scope: ChatScope.CHAT_ROOM, to: "" };
}

/** The chat's panel. What the player has typed stays on the screen until the server has taken it. */
export class Chat {
    readonly log = new ChatLog();
    readonly names = new KnownNames();
    readonly outbox = new Outbox(this.names);
    private readonly field = element("say");

    constructor() {
        addEventListener("keydown", (event) => this.onKey(event));
    }

    set isShown(isShown: boolean) {
        element("chat").hidden = !isShown;
        if (isShown) this.log.showNewest();
    }

    clear(): void {
        this.log.clear();
        this.field.value = "";
    }

    private onKey(event: KeyboardEvent): void {
        // The Enter that ends a Korean syllable is not yet the one that sends.
        if (event.isComposing || event.keyCode === 229 || element("chat").hidden) return;
        if (event.key === "Escape") this.field.blur();
        if (event.key !== "Enter" || event.target instanceof HTMLButtonElement) return;
        if (event.target !== this.field) {
            this.field.focus();
            return;
        }
        const typed = this.field.value.trim();
        this.field.value = "";
        this.field.blur();
        if (typed) this.send(typed);
    }

    private send(typed: string): void {
        const line = this.log.add(typed);
        line.className = "sending";
        this.log.showNewest();
        const failed = (why: string): void => {
            line.className = "unsent";
            this.log.change(() => line.append(make("small", why)));
            // Back for another try, unless the player has begun the next line.
            this.field.value ||= typed;
        };
        const message = parse(typed);
        if (message) this.outbox.post(message, { delivered: () => line.remove(), failed });
        else failed("Not sent. Use /w NAME text, or /all text.");
    }
}
