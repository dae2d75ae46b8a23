// What takes typing is HTML, where input methods and password managers work. Players' text is only ever set as text.
import { ChatScope, JoinMode, type Client, type Login, type RoomRequest } from "../library/index.js";

const MAX_LINES = 200;

export const element = <T extends HTMLElement = HTMLInputElement>(id: string): T => document.getElementById(id) as T;

function make(tag: string, text: string, className = ""): HTMLElement {
    return Object.assign(document.createElement(tag), { textContent: text, className });
}

export function onLogin(play: (login: Login) => void): void {
    element<HTMLFormElement>("login").onsubmit = (event) => {
        event.preventDefault();
        const secret = element("password").value;
        const registers = (event.submitter as HTMLButtonElement | null)?.value === "register";
        element("problem").textContent = "Connecting…";
        play({
            method: registers ? "register" : secret ? "password" : "guest",
            name: element("name").value.trim(),
            secret,
        });
    };
}

export function addLine(text: string, from = "", scope = ChatScope.CHAT_NOTICE): void {
    const lines = element("lines");
    const line = make("li", text, `scope-${scope}`);
    if (from) line.prepend(make("b", from));
    lines.append(line);
    if (lines.childElementCount > MAX_LINES) lines.firstElementChild?.remove();
    lines.scrollTop = lines.scrollHeight;
}

export function onChat(say: (text: string, scope: ChatScope, to?: string) => void): void {
    const field = element("say");
    addEventListener("keydown", (event) => {
        // The Enter that ends a Korean syllable is not yet the one that sends.
        if (event.isComposing || event.keyCode === 229 || element("chat").hidden) return;
        if (event.key === "Escape") field.blur();
        if (event.key !== "Enter" || event.target instanceof HTMLButtonElement) return;
        if (event.target !== field) {
            field.focus();
            return;
        }
        const line = field.value.trim();
        const [, to, whisper] = /^\/w\s+("[^"]+"|\S+)\s+(.+)/i.exec(line) ?? [];
        const [, toAll] = /^\/all\s+(.+)/i.exec(line) ?? [];
        if (to && whisper) say(whisper, ChatScope.CHAT_WHISPER, to.replaceAll('"', ""));
        else if (toAll) say(toAll, ChatScope.CHAT_SERVER);
        // It may be a mistyped whisper, which the room must not hear.
        else if (line.startsWith("/")) addLine("Not sent. Use /w NAME text, or /all text.");
        else if (line) say(line, ChatScope.CHAT_ROOM);
        field.value = "";
        field.blur();
    });
}

export function join(client: Client, request: RoomRequest): void {
    client.join(request).catch((error: Error) => {
        addLine(error.message);
        if (!client.room) showRooms(client);
    });
}

export function showRooms(client: Client): void {
    const joinButton = (text: string, request: RoomRequest, className = ""): HTMLElement =>
        Object.assign(make("button", text, className), { onclick: () => join(client, request) });
    const types = client.world.schema?.roomTypes ?? [];
    element("room-types").replaceChildren(
        ...types.map((type) => joinButton(`New ${type}`, { type, mode: JoinMode.CREATE }, "quiet")),
    );
    client.listRooms().then(
        (rooms) => {
            const rows = rooms.map(({ id, type, players, capacity }) => {
                const row = make("li", `${type}  ·  ${players} of ${capacity}`);
                row.append(
                    id === client.room?.id
                        ? make("span", "you are here")
                        : joinButton("Join", { mode: JoinMode.BY_ID, roomId: id }),
                );
                return row;
            });
            element("room-list").replaceChildren(...rows);
            element("rooms").hidden = false;
        },
        (error: Error) => addLine(error.message),
    );
}
