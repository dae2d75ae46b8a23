import { recall, remember } from "./storage.js";

export type Channel = "master" | "music" | "effects";

const FIRST_VOLUMES: Record<Channel, number> = { master: 0.7, music: 0.4, effects: 0.8 };
const RATE = 22_050;
const hertz = (note: number): number => 440 * 2 ** ((note - 69) / 12);
const sine = (turns: number): number => Math.sin(2 * Math.PI * turns);
const noise = (): number => 2 * Math.random() - 1;
const pluck = (note: number, t: number, decay: number): number =>
    (sine(hertz(note) * t) + 0.25 * sine(2 * hertz(note) * t)) * Math.exp(-decay * t) * Math.min(1, t * 300);

/** Arpeggios over four chords, with a bass note for each. */
function tune(chords: number[][], beat: number): [number, (t: number) => number] {
    const sample = (t: number): number => {
        const step = Math.floor(t / beat);
        const chord = chords[Math.floor(step / 8)] ?? [];
        const note = (chord[[0, 1, 2, 1, 3, 2, 1, 2][step % 8] ?? 0] ?? 0) + 12;
        return 0.16 * pluck(note, t % beat, 5 / beat) + 0.2 * pluck((chord[0] ?? 0) - 12, t % (4 * beat), 1.2 / beat);
    };
    return [chords.length * 8 * beat, sample];
}

// Each clip's seconds, and its sample at a time.
const RECIPES = {
    town: tune(
        [
            [60, 64, 67, 72],
            [57, 60, 64, 69],
            [53, 57, 60, 65],
            [55, 59, 62, 67],
        ],
        0.3,
    ),
    arena: tune(
        [
            [50, 53, 57, 62],
            [46, 50, 53, 58],
            [48, 52, 55, 60],
            [45, 49, 52, 57],
        ],
        0.19,
    ),
    fireball: [0.25, (t) => 0.25 * (0.6 * noise() + sine(300 * t - 400 * t * t)) * Math.exp(-16 * t)],
    beam: [0.35, (t) => 0.3 * sine(1500 * t - 1900 * t * t + 0.3 * sine(60 * t)) * Math.exp(-11 * t)],
    hit: [0.15, (t) => 0.4 * (0.5 * noise() + sine(140 * t)) * Math.exp(-32 * t)],
    coin: [0.4, (t) => 0.25 * (t < 0.07 ? pluck(83, t, 9) : pluck(88, t - 0.07, 14))],
} satisfies Record<string, [number, (t: number) => number]>;

export type Clip = keyof typeof RECIPES;

function storedVolume(channel: Channel): number {
    const volume = parseFloat(recall("localStorage", `volume.${channel}`));
    return volume >= 0 && volume <= 1 ? volume : FIRST_VOLUMES[channel];
}

/** Music and effects, under a master volume. Each clip is made once, when it is first played. */
export class Mixer {
    readonly context = new AudioContext();
    private readonly gains: Record<Channel, GainNode>;
    private readonly clips = new Map<Clip, AudioBuffer>();

    constructor() {
        const gain = (channel: Channel): GainNode => new GainNode(this.context, { gain: storedVolume(channel) });
        this.gains = { master: gain("master"), music: gain("music"), effects: gain("effects") };
        for (const channel of [this.gains.music, this.gains.effects]) channel.connect(this.gains.master);
        this.gains.master.connect(this.context.destination);
        // Browsers keep silent until the player has done something.
        for (const type of ["pointerdown", "pointerup", "keydown"])
            addEventListener(type, () => void this.context.resume());
    }

    volume(channel: Channel): AudioParam {
        return this.gains[channel].gain;
    }

    /** From 0 to 1. The browser keeps it for the next visit. */
    setVolume(channel: Channel, volume: number): void {
        this.volume(channel).value = volume;
        remember("localStorage", `volume.${channel}`, String(volume));
    }

    source(channel: Channel): Source {
        return new Source(this, this.gains[channel]);
    }

    buffer(clip: Clip): AudioBuffer {
        let buffer = this.clips.get(clip);
        if (!buffer) {
            const [seconds, sample] = RECIPES[clip];
            buffer = new AudioBuffer({ length: Math.round(seconds * RATE), sampleRate: RATE });
            buffer.copyToChannel(
                Float32Array.from({ length: buffer.length }, (_, index) => sample(index / RATE)),
                0,
            );
            this.clips.set(clip, buffer);
        }
        return buffer;
    }
}

/** Plays one clip at a time: the next ends the last. */
export class Source {
    private playing?: AudioBufferSourceNode;

    constructor(
        private readonly mixer: Mixer,
        private readonly output: AudioNode,
    ) {}

    play(clip: Clip, loop = false): void {
        this.stop();
        this.playing = new AudioBufferSourceNode(this.mixer.context, { buffer: this.mixer.buffer(clip), loop });
        this.playing.connect(this.output);
        this.playing.start();
    }

    stop(): void {
        this.playing?.stop();
    }
}
