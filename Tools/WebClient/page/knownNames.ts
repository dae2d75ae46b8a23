const MAX_NAMES = 1000;

/** The same for names that differ only in case, width or spacing. */
export const foldName = (name: string): string => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

/** The players whom this one has lately seen or heard. The server has no request that lists who is online. */
export class KnownNames {
    private readonly names = new Set<string>();

    add(name: string): void {
        if (name === "") return;
        // A set keeps the order of insertion, so its first name is the one that was met longest ago.
        this.names.delete(name);
        this.names.add(name);
        const [oldest = ""] = this.names;
        if (this.names.size > MAX_NAMES) this.names.delete(oldest);
    }

    forget(name: string): void {
        this.names.delete(name);
    }

    /** Those that may be meant: `mina` and `mina#1` both find `Mina#1`. A match of the whole name comes first. */
    like(typed: string): string[] {
        const wanted = foldName(typed);
        const whole = [...this.names].filter((name) => foldName(name) === wanted);
        return whole.length > 0 ? whole : [...this.names].filter((name) => foldName(name).startsWith(`${wanted}#`));
    }
}
