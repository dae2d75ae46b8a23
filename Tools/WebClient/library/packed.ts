// The bits of S_PACKED_SNAPSHOT.changes. Protocol/PackedChanges.cpp writes them, and docs/protocol.md describes them.

const OLDEST_BASELINE = 31;
const LONGEST_NUMBER_BITS = 33;
const BUSY_NUMBERS_ORDER = 4;
const ID_GAP_ORDER = 2;
const AGE_ORDER = 1;
const STOPPED = 3;
const FIRST_SMALL_JUMP = 2;
const SMALL_JUMP_BITS = 3;
const FIRST_LARGE_JUMP = 10;
const LARGE_JUMP_ORDER = 7;

class BitReader {
    private position = 0;

    constructor(private readonly bytes: Uint8Array) {}

    /** Whether no more is left than the zeros that fill the last byte. */
    get isAtEnd(): boolean {
        const left = 8 * this.bytes.length - this.position;
        return left < 8 && (this.bytes.at(-1) ?? 0) >> (8 - left) === 0;
    }

    bit(): boolean {
        const byte = this.bytes[this.position >> 3];
        if (byte === undefined) throw new Error("the server's changes end too soon");
        return ((byte >> (this.position++ & 7)) & 1) === 1;
    }

    // It adds and does not shift, since a number may have more than 31 bits.
    take(count: number): number {
        let sum = 0;
        for (let worth = 1; count > 0; --count, worth *= 2) sum += this.bit() ? worth : 0;
        return sum;
    }

    golomb(order: number): number {
        let below = order;
        while (!this.bit()) ++below;
        if (below > LONGEST_NUMBER_BITS) throw new Error("the server sent a number that is too long");
        return 2 ** below + this.take(below) - 2 ** order;
    }
}

/** The states of a thing on which a packed snapshot may still build. */
export class History {
    /** The tick at which the thing entered the view, by the server's count. */
    enteredAt = 0;
    // Oldest first.
    private readonly states: { tick: number; numbers: readonly number[] }[] = [];

    add(tick: number, numbers: readonly number[]): void {
        if (this.states.push({ tick, numbers }) > OLDEST_BASELINE + 1) this.states.shift();
    }

    /** The numbers of the newest state that is no later than the tick. */
    at(tick: number): readonly number[] {
        for (let index = this.states.length - 1; index >= 0; --index) {
            const state = this.states[index];
            if (state && state.tick <= tick) return state.numbers;
        }
        throw new Error("the server built on a state that this client never had");
    }
}

interface Changing {
    numbers: number[];
    readonly history: History;
    refresh(): void;
}

// 0, 1, 2, 3, 4 become 0, 1, -1, 2, -2.
const unfold = (code: number): number => (code % 2 === 1 ? (code + 1) / 2 : -code / 2);

function readJump(bits: BitReader): number {
    if (bits.bit()) return 1;
    return unfold(
        bits.bit() ? FIRST_SMALL_JUMP + bits.take(SMALL_JUMP_BITS) : FIRST_LARGE_JUMP + bits.golomb(LARGE_JUMP_ORDER),
    );
}

interface Context {
    tick: number;
    busyNumbers: number;
    newerAge: number;
    olderAge: number;
}

function readChange(bits: BitReader, thing: Changing, { tick, busyNumbers, newerAge, olderAge }: Context): number[] {
    const newer = newerAge === 0 ? thing.numbers.map(() => 0) : thing.history.at(tick - newerAge);
    const older = olderAge === 0 ? newer : thing.history.at(tick - olderAge);
    if (newer.length !== thing.numbers.length || older.length !== newer.length)
        throw new Error("the server built on a state of another shape");

    const listedIndexes: number[] = [];
    const numbers = newer.map((value, index) => {
        const moved = (value - (older[index] ?? 0)) | 0;
        if (Math.abs(moved) <= 1) {
            if (index < 32 && (busyNumbers >>> index) & 1) return bits.bit() ? (value + readJump(bits)) | 0 : value;
            listedIndexes.push(index);
            return value;
        }
        const code = bits.golomb(newerAge > 1 ? 1 : 0);
        if (code === STOPPED) return value;
        const expected = value + Math.trunc((moved * newerAge) / (olderAge - newerAge));
        return (expected + unfold(code < STOPPED ? code : code - 1)) | 0;
    });
    for (let place = 0; bits.bit(); ++place) {
        place += bits.golomb(0);
        const index = listedIndexes[place];
        if (index === undefined) throw new Error("the server changed a number that a thing does not have");
        numbers[index] = ((numbers[index] ?? 0) + readJump(bits)) | 0;
    }
    return numbers;
}

export function applyChanges(changes: Uint8Array, tick: number, find: (id: number) => Changing): void {
    if (changes.length === 0) return;
    const bits = new BitReader(changes);
    const busyNumbers = bits.golomb(BUSY_NUMBERS_ORDER);
    let [id, newerAge, olderAge] = [0, 1, 2];
    while (!bits.isAtEnd) {
        ++id;
        if (!bits.bit()) {
            id += bits.golomb(ID_GAP_ORDER);
            if (!bits.bit()) {
                newerAge = bits.golomb(AGE_ORDER);
                const between = bits.golomb(AGE_ORDER);
                olderAge = between === 0 ? 0 : newerAge + between;
            }
        }
        const thing = find(id);
        thing.numbers = readChange(bits, thing, { tick, busyNumbers, newerAge, olderAge });
        thing.history.add(tick, thing.numbers);
        thing.refresh();
    }
}
