import type { Client } from "../library/index.js";

const EVENTS = ["Struck", "Beam", "Collected"];
const COMPONENTS = ["Health", "Purse"];

/**
 * Whether the server runs the sample game, or one that has grown from it. The server does not name its game, and any
 * game may have a "town" or a "Hero", so this goes by what the game replicates.
 */
export function isSampleGame({ world: { schema } }: Client): boolean {
    const hasAll = (names: string[], types: { name: string }[] = []): boolean =>
        names.every((name) => types.some((type) => type.name === name));
    return hasAll(EVENTS, schema?.events) && hasAll(COMPONENTS, schema?.components);
}
