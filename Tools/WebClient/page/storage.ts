// A browser may forbid storage, or have no room left. The game then goes on, and only forgets more.
type Area = "localStorage" | "sessionStorage";

// Several games may be served from one site, under different paths.
const keyOf = (name: string): string => `tickroom:${new URL(".", location.href).pathname}:${name}`;

/** Empty if nothing is stored. */
export function recall(area: Area, name: string): string {
    try {
        return window[area].getItem(keyOf(name)) ?? "";
    } catch {
        return "";
    }
}

/** An empty value erases the entry. */
export function remember(area: Area, name: string, value: string): void {
    try {
        if (value === "") window[area].removeItem(keyOf(name));
        else window[area].setItem(keyOf(name), value);
    } catch (error) {
        console.warn(`The browser did not store ${name}: ${String(error)}`);
    }
}
