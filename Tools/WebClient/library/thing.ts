import { integerOf, known, readFields, type Fields } from "./fields.js";
import { Collection_Shape, type Collection, type RecordType, type S_ROWS_Change } from "./generated/Tickroom_pb.js";
import { History } from "./packed.js";

/** A row's index in a list, or its key in a map. */
export type RowKey = bigint | string;

interface HeldRows {
    shape: Collection_Shape;
    rows: Map<RowKey, Fields>;
}

/** A replicated object. It is the same object for as long as it stays in view. */
export class Thing {
    /** By name. Those that are for the owner or the team are here too, if this player may see them. */
    components: Record<string, Fields | undefined> = {};
    types: RecordType[] = [];
    numbers: number[] = [];
    texts: string[] = [];
    /** For World. */
    readonly history = new History();
    private readonly collections = new Map<string, HeldRows>();

    constructor(readonly id: number) {}

    get kind(): string {
        return this.text("Object", "kind");
    }

    /** 0 if it has no such field. */
    number(component: string, field: string): number {
        return Number(this.components[component]?.[field] ?? 0);
    }

    /** Exact for a 64-bit number. */
    integer(component: string, field: string): bigint {
        return integerOf(this.components[component], field);
    }

    text(component: string, field: string): string {
        return String(this.components[component]?.[field] ?? "");
    }

    /** Whether it shows this player a component, list or map of that name. A list or a map may be empty. */
    has(name: string): boolean {
        return Object.hasOwn(this.components, name) || this.collections.has(name);
    }

    /** The rows of a list, in order. There are none if it has no such list. */
    list(name: string): Fields[] {
        const rows = this.map(name);
        return Array.from({ length: rows.size }, (_, index) => rows.get(BigInt(index)) ?? []).flat();
    }

    /** The rows of a map, in no order. There are none if it has no such map. */
    map(name: string): ReadonlyMap<RowKey, Fields> {
        return this.collections.get(name)?.rows ?? new Map<RowKey, Fields>();
    }

    /** The row at that index of a list, or with that key in a map. */
    findRow(name: string, key: RowKey | number): Fields | undefined {
        if (typeof key !== "number") return this.map(name).get(key);
        return Number.isInteger(key) ? this.findRow(name, BigInt(key)) : undefined;
    }

    /** For World, after it has changed the types, numbers or texts. */
    refresh(): void {
        const [numbers, texts] = [this.numbers.values(), this.texts.values()];
        const entries = this.types.map((type): [string, Fields | undefined] => [
            type.name,
            readFields(type, numbers, texts),
        ]);
        for (const [name, { shape, rows }] of this.collections) {
            if (shape === Collection_Shape.SINGLE) entries.push([name, rows.get(0n)]);
        }
        this.components = Object.fromEntries(entries);
    }

    /** For World. The parts are those of one change. False if there was nothing to change. */
    changeRows({ row, shape }: Collection, parts: S_ROWS_Change[]): boolean {
        const type = known(row, "type of row");
        if (parts.some(({ isGone }) => isGone)) {
            if (!this.collections.delete(type.name)) return false;
        } else {
            const held = parts[0]?.startsEmpty ? undefined : this.collections.get(type.name);
            const rows = held?.rows ?? new Map<RowKey, Fields>();
            for (const part of parts) {
                for (const key of [...part.erased, ...part.erasedTexts]) rows.delete(key);
            }
            for (const { key, textKey, numbers, texts } of parts.flatMap((part) => part.rows)) {
                const fields = readFields(type, numbers.values(), texts.values());
                rows.set(shape === Collection_Shape.BY_TEXT ? textKey : key, fields);
            }
            this.collections.set(type.name, { shape, rows });
        }
        if (shape === Collection_Shape.SINGLE) this.refresh();
        return true;
    }
}
