// For what a round trip leaves out, such as the time that the tick itself takes.
const LEAST_MARGIN_TICKS = 0.2;
const MARGINS_IN_JITTER = 3;
const SMOOTHING = 0.1;
// A step may be longer or shorter than a tick by half of this, which nobody sees.
const CORRECTION_SHARE = 0.05;

// The shortest way from one moment within a tick to another, from -0.5 to 0.5.
const wayRound = (from: number, to: number): number => to - from - Math.round(to - from);

/**
 * Finds the moment within a tick at which to send inputs. They should reach the server before its tick, by a margin
 * that covers the jitter. A snapshot leaves the server at its tick, so its arrival tells how early the last input was.
 */
export class InputClock {
    sentAtMs?: number;
    // These are shares of a tick.
    private usualLead?: number;
    private jitter = 0;

    constructor(private readonly tickMs: number) {}

    /** Returns by how many milliseconds the next input should be put off, which is negative for sooner. */
    noteSnapshot(nowMs: number, roundTripMs: number): number {
        if (roundTripMs === 0 || this.sentAtMs === undefined) return 0;
        const lead = (nowMs - this.sentAtMs - roundTripMs) / this.tickMs;
        this.usualLead ??= lead;
        const surprise = wayRound(this.usualLead, lead);
        this.jitter += (Math.abs(surprise) - this.jitter) * SMOOTHING;

        const margin = Math.min(LEAST_MARGIN_TICKS + MARGINS_IN_JITTER * this.jitter, 0.5);
        const delay = wayRound(margin, lead) * CORRECTION_SHARE;
        this.usualLead += surprise * SMOOTHING - delay;
        return delay * this.tickMs;
    }
}
