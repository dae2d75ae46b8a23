const TIMEOUT_MS = 60_000;

/** The server answered, and said no. */
export class Refusal extends Error {
    /** @param {number} status @param {string} message */
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}

/** No answer came. */
export class Unreachable extends Error {}

/** @param {unknown} error */
export function isNotFound(error) {
    return error instanceof Refusal && error.status === 404;
}

/**
 * The path of one of the console's own routes. The parts are escaped, and empty parameters are left out.
 * @param {string[]} parts
 * @param {Record<string, string | number | undefined>} [parameters]
 */
export function apiPath(parts, parameters = {}) {
    const query = Object.entries(parameters)
        .filter(([, value]) => value !== undefined && value !== "")
        .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
    return `api/${parts.map(encodeURIComponent).join("/")}${query.length > 0 ? "?" : ""}${query.join("&")}`;
}

/**
 * Requests to the admin port. Paths are relative to the page, so that a proxy may serve it under a prefix.
 * It dispatches "unauthorized" when the token is refused.
 */
export class Api extends EventTarget {
    #token;

    /** @param {string} token */
    constructor(token) {
        super();
        this.#token = token;
    }

    /** @template Answer @param {string} path @returns {Promise<Answer>} */
    async get(path) {
        return JSON.parse(await this.getText(path));
    }

    /** @param {string} path */
    getText(path) {
        return this.#request("GET", path);
    }

    /**
     * @template Answer
     * @param {string} path
     * @param {object | string} body A string is JSON already.
     * @returns {Promise<Answer>}
     */
    async post(path, body) {
        return JSON.parse(await this.#request("POST", path, typeof body === "string" ? body : JSON.stringify(body)));
    }

    /** @param {string} method @param {string} path @param {string} [body] */
    async #request(method, path, body) {
        const headers = { Authorization: `Bearer ${this.#token}` };
        const signal = AbortSignal.timeout(TIMEOUT_MS);
        let response, text;
        try {
            response = await fetch(path, { method, headers, body, signal, cache: "no-store" });
            text = await response.text();
        } catch (cause) {
            throw new Unreachable("the server does not answer", { cause });
        }
        if (response.ok) return text;
        if (response.status === 401) this.dispatchEvent(new Event("unauthorized"));
        throw new Refusal(response.status, reasonIn(text) ?? `the server answered with status ${response.status}`);
    }
}

/** @param {string} body @returns {string | undefined} */
function reasonIn(body) {
    try {
        return JSON.parse(body).error;
    } catch {
        // A proxy in between answers with a page of its own.
        return undefined;
    }
}
