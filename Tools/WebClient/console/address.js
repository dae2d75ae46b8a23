// The console's place is in the address's fragment, as in #/rooms/ID?player=7, so that links and Back work.

/** @param {string[]} parts @param {Record<string, string>} [parameters] */
export function linkTo(parts, parameters = {}) {
    const query = new URLSearchParams(parameters).toString();
    return `#/${parts.map(encodeURIComponent).join("/")}${query && "?"}${query}`;
}

export function readAddress() {
    const [path = "", query = ""] = location.hash.replace(/^#\/?/, "").split("?");
    return { parts: path.split("/").map(decodePart), query: new URLSearchParams(query) };
}

/**
 * Notes a screen's state for a reload or a link, without a step for Back. An empty value removes the parameter.
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
    const { parts, query } = readAddress();
    if ((query.get(name) ?? "") === value) return;
    if (value) query.set(name, value);
    else query.delete(name);
    history.replaceState(null, "", linkTo(parts, Object.fromEntries(query)));
}

/** Takes the token out of an address that ends in #token=TOKEN, so that it is not copied along with a link. */
export function takeTokenFromAddress() {
    const token = /^#token=(.*)$/.exec(location.hash)?.[1];
    if (token === undefined) return undefined;
    history.replaceState(null, "", linkTo([]));
    return decodePart(token);
}

/** @param {string} part */
function decodePart(part) {
    try {
        return decodeURIComponent(part);
    } catch {
        // A stray percent sign stands for itself.
        return part;
    }
}
