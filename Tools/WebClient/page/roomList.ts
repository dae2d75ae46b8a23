import { JoinMode, type Client, type Room, type RoomRequest } from "../library/index.js";
import { element, make, makeButton } from "./dom.js";
import { asSentence } from "./sentences.js";

const REFRESH_MS = 1500;
const MAX_ROWS = 100;

/** One room in the list. It is changed in place, so that a refresh takes neither the focus nor a click away. */
class Row {
    readonly item = make("li");
    private readonly details = make("small");
    private readonly button: HTMLButtonElement;

    constructor({ id, type }: Room, join: (request: RoomRequest) => void) {
        const title = make("div");
        title.append(make("b", type), " ", make("code", id), this.details);
        this.button = makeButton("", () => join({ mode: JoinMode.BY_ID, roomId: id }));
        this.item.append(title, this.button);
    }

    update({ players, capacity, options, isLocked }: Room, isOwn: boolean): void {
        const settings = Object.entries(options).map(([name, value]) => `${name}: ${value}`);
        this.details.textContent = [`${players} of ${capacity}`, ...settings.sort()].join(" · ");
        const obstacle = isOwn ? "You are here" : isLocked ? "Locked" : players >= capacity ? "Full" : "";
        const caption = obstacle || "Join";
        if (this.button.textContent !== caption) this.button.textContent = caption;
        this.button.disabled = obstacle !== "";
    }
}

/** The card of rooms, which keeps itself up to date while it is open. */
export class RoomList {
    private readonly card = element("rooms");
    private readonly rows = new Map<string, Row>();
    /** Ends the refreshing when the card closes. */
    private opening?: AbortController;

    constructor() {
        element("close-rooms").onclick = () => this.close();
        addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && this.close());
    }

    get isOpen(): boolean {
        return !this.card.hidden;
    }

    open(client: Client, problem = ""): void {
        this.close();
        this.card.hidden = false;
        element("room-problem").textContent = problem;
        const creator = (type: string): HTMLElement =>
            makeButton(`New ${type}`, () => this.join(client, { type, mode: JoinMode.CREATE }), "quiet");
        element("room-types").replaceChildren(...(client.world.schema?.roomTypes ?? []).map(creator));
        this.opening = new AbortController();
        void this.keepFresh(client, this.opening.signal);
    }

    close(): void {
        this.card.hidden = true;
        this.opening?.abort();
        this.rows.clear();
        element("room-list").replaceChildren();
        element("room-note").textContent = "";
    }

    /** A refusal is shown on the card. */
    join(client: Client, request: RoomRequest): void {
        client.join(request).catch((error: Error) => {
            const hasEnded = client.resumeToken === "";
            if (!hasEnded) this.open(client, asSentence(`You could not join: ${error.message}`));
        });
    }

    private async keepFresh(client: Client, signal: AbortSignal): Promise<void> {
        while (!signal.aborted) {
            const answer = await client.listRooms().catch((error: Error) => error);
            if (signal.aborted) return;
            if (Array.isArray(answer)) this.show(client, answer);
            else element("room-note").textContent = asSentence(`The list may be out of date: ${answer.message}`);
            await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
        }
    }

    private show(client: Client, all: Room[]): void {
        const rooms = new Map(all.slice(0, MAX_ROWS).map((room) => [room.id, room]));
        for (const [id, row] of this.rows) {
            if (rooms.has(id)) continue;
            row.item.remove();
            this.rows.delete(id);
        }
        for (const [id, room] of rooms) {
            const row = this.rows.get(id) ?? new Row(room, (request) => this.join(client, request));
            if (!this.rows.has(id)) element("room-list").append(row.item);
            this.rows.set(id, row);
            row.update(room, id === client.room?.id);
        }
        const leftOut = all.length - rooms.size;
        element("room-note").textContent =
            all.length === 0 ? "No room is open yet." : leftOut > 0 ? `${leftOut} more are not shown.` : "";
    }
}
