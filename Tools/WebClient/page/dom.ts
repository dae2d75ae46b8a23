// What takes typing is HTML, where input methods and password managers work. Players' text is only ever set as text.

export const element = <T extends HTMLElement = HTMLInputElement>(id: string): T => document.getElementById(id) as T;

export function make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    text = "",
    className = "",
): HTMLElementTagNameMap[Tag] {
    return Object.assign(document.createElement(tag), { textContent: text, className });
}

export function makeButton(text: string, onclick: () => void, className = ""): HTMLButtonElement {
    return Object.assign(make("button", text, className), { onclick });
}
