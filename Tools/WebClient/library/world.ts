import {
    RecordType_Field_Kind,
    type RecordType,
    type S_EVENT,
    type S_SCHEMA,
    type S_SNAPSHOT,
} from "./generated/Tickroom_pb.js";

/** The values of one component or event. */
export type Fields = Record<string, number | string>;

const unzigzag = (word: number): number => (word >>> 1) ^ -(word & 1);

function take<T>(values: Iterator<T>): T {
    const next = values.next();
    if (next.done) throw new Error("the server sent too few values");
    return next.value;
}

function known<T>(value: T | undefined, what: string): T {
    if (value === undefined) throw new Error(`the server named an unknown ${what}`);
    return value;
}

function read(type: RecordType, numbers: Iterator<number>, texts: Iterator<string>): Fields {
    return Object.fromEntries(
        type.fields.map(({ name, kind, step }) => [
            name,
            kind === RecordType_Field_Kind.TEXT ? take(texts) : take(numbers) * step,
        ]),
    );
}

/** A replicated object. It is the same object for as long as it stays in view. */
export class Thing {
    /** By name. */
    components: Record<string, Fields | undefined> = {};
    types: RecordType[] = [];
    numbers: number[] = [];
    texts: string[] = [];

    constructor(readonly id: number) {}

    get kind(): string {
        return this.text("Object", "kind");
    }

    /** 0 if it has no such field. */
    number(component: string, field: string): number {
        return Number(this.components[component]?.[field] ?? 0);
    }

    text(component: string, field: string): string {
        return String(this.components[component]?.[field] ?? "");
    }

    refresh(): void {
        const [numbers, texts] = [this.numbers.values(), this.texts.values()];
        this.components = Object.fromEntries(this.types.map((type) => [type.name, read(type, numbers, texts)]));
    }
}

/** What one client sees of its room. It throws for data that breaks the protocol. */
export class World {
    schema?: S_SCHEMA;
    readonly things = new Map<number, Thing>();
    tick = 0;
    lastInput = 0;
    own = { thing: 0, speed: 0, radius: 0, blockedBy: 0, x: 0, y: 0 };

    /** Returns the things that left. */
    clear(): Thing[] {
        const left = [...this.things.values()];
        this.things.clear();
        this.tick = this.lastInput = 0;
        this.own = { thing: 0, speed: 0, radius: 0, blockedBy: 0, x: 0, y: 0 };
        return left;
    }

    apply(snapshot: S_SNAPSHOT): { entered: Thing[]; left: Thing[] } {
        ({ tick: this.tick, lastInput: this.lastInput } = snapshot);
        const { thing, speed, radius, blockedBy } = snapshot.character ?? this.own;
        this.own = { thing, speed, radius, blockedBy, x: snapshot.x ?? this.own.x, y: snapshot.y ?? this.own.y };

        const left = snapshot.left.map((id) => known(this.things.get(id), "thing"));
        for (const id of snapshot.left) this.things.delete(id);
        const entered: Thing[] = [];
        for (const sent of snapshot.things) {
            const it = this.things.get(sent.id) ?? new Thing(sent.id);
            if (!this.things.has(sent.id)) entered.push(it);
            it.types = sent.components.map((index) => known(this.schema?.components[index], "component"));
            ({ numbers: it.numbers, texts: it.texts } = sent);
            it.refresh();
            this.things.set(sent.id, it);
        }
        this.update(snapshot.values, (numbers, words) => numbers.map(() => unzigzag(take(words))));
        this.update(snapshot.deltas, (numbers, words) => {
            const masks = Array.from({ length: Math.ceil(numbers.length / 32) }, () => take(words));
            return numbers.map((value, index) =>
                (masks[index >> 5] ?? 0) & (1 << (index % 32)) ? (value + unzigzag(take(words))) | 0 : value,
            );
        });
        return { entered, left };
    }

    readEvent(event: S_EVENT): [name: string, fields: Fields] {
        const type = known(this.schema?.events[event.type], "event");
        return [type.name, read(type, event.numbers.values(), event.texts.values())];
    }

    private update(list: number[], next: (numbers: number[], words: Iterator<number>) => number[]): void {
        const words = list.values();
        for (const id of words) {
            const thing = known(this.things.get(id), "thing");
            thing.numbers = next(thing.numbers, words);
            thing.refresh();
        }
    }
}
