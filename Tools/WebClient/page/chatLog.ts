import { ChatScope } from "../library/index.js";
import { element, make } from "./dom.js";

const MAX_LINES = 200;
// Scroll positions are fractions of a pixel on some screens.
const BOTTOM_SLACK_PIXELS = 4;

/** The lines of the chat. It follows the newest, unless the player has scrolled up to read. */
export class ChatLog {
    private readonly list = element<HTMLOListElement>("lines");

    // The lines wrap anew, which would look as if the player had scrolled up.
    constructor() {
        addEventListener("resize", () => this.showNewest());
    }

    add(text: string, from = "", scope = ChatScope.CHAT_NOTICE): HTMLElement {
        const line = make("li", text, `scope-${scope}`);
        if (from) line.prepend(make("b", from));
        this.change(() => this.list.append(line));
        if (this.list.childElementCount > MAX_LINES) this.dropOldest();
        return line;
    }

    /** For an edit that may make a line taller. */
    change(edit: () => void): void {
        const { scrollTop, scrollHeight, clientHeight } = this.list;
        edit();
        if (scrollHeight - scrollTop - clientHeight <= BOTTOM_SLACK_PIXELS) this.showNewest();
    }

    showNewest(): void {
        this.list.scrollTop = this.list.scrollHeight;
    }

    clear(): void {
        this.list.replaceChildren();
    }

    // The other lines stay where they are on the screen.
    private dropOldest(): void {
        const { scrollTop, scrollHeight } = this.list;
        this.list.firstElementChild?.remove();
        this.list.scrollTop = scrollTop - (scrollHeight - this.list.scrollHeight);
    }
}
