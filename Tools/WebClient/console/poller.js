import { Refusal, Unreachable } from "./api.js";

const RETRY_MS = 1000;

/** Runs a job again and again until the signal is aborted, never twice at once, and again after a failure. */
export class Poller {
    #isDue = false;
    /** @type {(() => void) | undefined} */
    #endWait;

    /**
     * @param {AbortSignal} signal
     * @param {() => Promise<number>} job It returns the milliseconds to wait; Infinity waits for `wake`.
     * @param {(error: unknown) => void} onError
     * @param {{runsHidden?: boolean}} [options] A hidden tab costs the server nothing, unless this says so.
     */
    constructor(signal, job, onError, { runsHidden = false } = {}) {
        signal.addEventListener("abort", () => this.wake());
        document.addEventListener("visibilitychange", () => this.wake(), { signal });
        // The owner's constructor finishes before the first run.
        queueMicrotask(async () => {
            while (!signal.aborted) {
                this.#isDue = false;
                let waitMs = Infinity;
                try {
                    if (runsHidden || !document.hidden) waitMs = await job();
                } catch (error) {
                    waitMs = RETRY_MS;
                    if (!signal.aborted) onError(error);
                    if (!(error instanceof Refusal || error instanceof Unreachable)) reportError(error);
                }
                if (!this.#isDue) await this.#wait(waitMs);
            }
        });
    }

    /** Runs the job now, or as soon as the current run has ended. */
    wake() {
        this.#isDue = true;
        this.#endWait?.();
    }

    /** @param {number} ms @returns {Promise<void>} */
    #wait(ms) {
        return new Promise((resolve) => {
            const timer = Number.isFinite(ms) ? setTimeout(resolve, ms) : undefined;
            this.#endWait = () => {
                clearTimeout(timer);
                resolve();
            };
        });
    }
}
