import { known, readFields, take, type Fields } from "./fields.js";
import type {
    S_EVENT,
    S_PACKED_SNAPSHOT,
    S_ROWS,
    S_ROWS_Change,
    S_SCHEMA,
    S_SNAPSHOT,
    Thing as SentThing,
} from "./generated/Tickroom_pb.js";
import { applyChanges } from "./packed.js";
import { Thing } from "./thing.js";

// Far more than the largest change that a server makes.
const MAX_PACKETS_IN_A_CHANGE = 1024;

const unzigzag = (word: number): number => (word >>> 1) ^ -(word & 1);

/** What one client sees of its room. It throws for data that breaks the protocol. */
export class World {
    schema?: S_SCHEMA;
    readonly things = new Map<number, Thing>();
    tick = 0;
    lastInput = 0;
    own = { thing: 0, speed: 0, radius: 0, blockedBy: 0, x: 0, y: 0 };
    // A change that goes on in the next packet. It takes effect whole, so nobody sees half of it.
    private openChange: S_ROWS_Change[] = [];

    /** Returns the things that left. */
    clear(): Thing[] {
        const left = [...this.things.values()];
        this.things.clear();
        this.openChange = [];
        this.tick = this.lastInput = 0;
        this.own = { thing: 0, speed: 0, radius: 0, blockedBy: 0, x: 0, y: 0 };
        return left;
    }

    apply(snapshot: S_SNAPSHOT): { entered: Thing[]; left: Thing[] } {
        this.takeHead(snapshot);
        const left = snapshot.left.map((id) => known(this.things.get(id), "thing"));
        for (const id of snapshot.left) this.things.delete(id);
        const entered: Thing[] = [];
        for (const sent of snapshot.things) {
            const isNew = !this.things.has(sent.id);
            const it = this.put(sent);
            if (isNew) entered.push(it);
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

    applyPacked(snapshot: S_PACKED_SNAPSHOT): { entered: Thing[]; left: Thing[] } {
        this.takeHead(snapshot);
        const [entered, left]: [Thing[], Thing[]] = [[], []];
        const remove = (id: number): void => {
            const gone = this.things.get(id);
            if (gone) left.push(gone);
            this.things.delete(id);
        };
        snapshot.left.forEach(remove);
        for (const [index, sent] of snapshot.things.entries()) {
            const sinceEntering = snapshot.entered[index] ?? 0;
            const enteredAt = snapshot.tick + 1 - sinceEntering;
            const isNew = sinceEntering !== 0 && this.things.get(sent.id)?.history.enteredAt !== enteredAt;
            if (isNew) remove(sent.id);
            else known(this.things.get(sent.id), "thing");
            const it = this.put(sent);
            it.history.add(snapshot.tick, it.numbers);
            if (!isNew) continue;
            it.history.enteredAt = enteredAt;
            entered.push(it);
        }
        applyChanges(snapshot.changes, snapshot.tick, (id) => known(this.things.get(id), "thing"));
        return { entered, left };
    }

    /** Returns the collections that have come, changed or gone. */
    applyRows({ changes }: S_ROWS): [thing: Thing, collection: string][] {
        const changed: [Thing, string][] = [];
        for (const part of changes) {
            const first = this.openChange[0] ?? part;
            if (first.thing !== part.thing || first.collection !== part.collection)
                throw new Error("the server left a change of rows unfinished");
            if (this.openChange.push(part) > MAX_PACKETS_IN_A_CHANGE)
                throw new Error("the server sent a change of rows without end");
            if (part.more) continue;
            const thing = known(this.things.get(part.thing), "thing");
            const collection = known(this.schema?.collections[part.collection], "collection");
            if (thing.changeRows(collection, this.openChange.splice(0)))
                changed.push([thing, collection.row?.name ?? ""]);
        }
        return changed;
    }

    readEvent(event: S_EVENT): [name: string, fields: Fields] {
        const type = known(this.schema?.events[event.type], "event");
        return [type.name, readFields(type, event.numbers.values(), event.texts.values())];
    }

    private takeHead(snapshot: S_SNAPSHOT | S_PACKED_SNAPSHOT): void {
        ({ tick: this.tick, lastInput: this.lastInput } = snapshot);
        const { thing, speed, radius, blockedBy } = snapshot.character ?? this.own;
        this.own = { thing, speed, radius, blockedBy, x: snapshot.x ?? this.own.x, y: snapshot.y ?? this.own.y };
    }

    /** Adds it, or replaces what the one with its id has. */
    private put(sent: SentThing): Thing {
        const it = this.things.get(sent.id) ?? new Thing(sent.id);
        it.types = sent.components.map((index) => known(this.schema?.components[index], "component"));
        ({ numbers: it.numbers, texts: it.texts } = sent);
        it.refresh();
        this.things.set(sent.id, it);
        return it;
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
