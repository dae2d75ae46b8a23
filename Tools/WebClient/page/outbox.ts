import { ChatScope, Reason } from "../library/index.js";
import type { KnownNames } from "./knownNames.js";
import { asSentence } from "./sentences.js";

const MAX_WAITING = 20;
const ANSWER_TIMEOUT_MS = 10_000;

export interface Message {
    text: string;
    scope: ChatScope;
    to: string;
}

/** Exactly one of these is called for each message. */
export interface Outcome {
    delivered(): void;
    failed(why: string): void;
}

/**
 * Follows each of the player's messages until the server echoes or refuses it. A refusal does not say which message it
 * is for, so only the first in the queue is under way. While there is no connection, they all wait.
 */
export class Outbox {
    private readonly queue: { message: Message; outcome: Outcome; isReaddressed?: boolean }[] = [];
    private transmit?: (message: Message) => void;
    /** Set while the first message is under way. */
    private timeout?: ReturnType<typeof setTimeout>;

    constructor(private readonly names: KnownNames) {}

    post(message: Message, outcome: Outcome): void {
        if (this.queue.length === MAX_WAITING) return outcome.failed("Not sent. Too many lines are waiting.");
        this.queue.push({ message, outcome });
        this.sendFirst();
    }

    onConnected(transmit: (message: Message) => void): void {
        this.transmit = transmit;
        this.sendFirst();
    }

    /** What was under way is not sent again, since it may have been heard. */
    onDropped(): void {
        this.transmit = undefined;
        if (this.timeout) this.finishFirst("The connection was lost, so this may not have been sent.");
    }

    onEnded(): void {
        this.onDropped();
        while (this.queue.length > 0) this.finishFirst("Not sent. There was no connection.");
    }

    onEcho(scope: ChatScope): void {
        if (this.timeout && this.queue[0]?.message.scope === scope) this.finishFirst();
    }

    /** False if no message was under way, so that the refusal is for something else. */
    onRefused(reason: Reason, text: string): boolean {
        const first = this.queue[0];
        if (!first || !this.timeout) return false;
        let why = asSentence(text);
        // The server has had the name as it was typed, so a player who is really called so always comes first.
        if (reason === Reason.NOT_FOUND && first.message.scope === ChatScope.CHAT_WHISPER) {
            this.names.forget(first.message.to);
            const [name, ...others] = first.isReaddressed ? [] : this.names.like(first.message.to);
            if (name && others.length === 0) {
                Object.assign(first, { message: { ...first.message, to: name }, isReaddressed: true });
                this.stopWaiting();
                this.sendFirst();
                return true;
            }
            if (name) why = `Do you mean ${[name, ...others].slice(-5).join(" or ")}?`;
        }
        this.finishFirst(`Not sent. ${why}`);
        return true;
    }

    private sendFirst(): void {
        const first = this.queue[0];
        if (!first || !this.transmit || this.timeout) return;
        const giveUp = (): void => this.finishFirst("The server has not answered, so this may not have been sent.");
        this.timeout = setTimeout(giveUp, ANSWER_TIMEOUT_MS);
        this.transmit(first.message);
    }

    private finishFirst(problem?: string): void {
        this.stopWaiting();
        const outcome = this.queue.shift()?.outcome;
        if (problem) outcome?.failed(problem);
        else outcome?.delivered();
        this.sendFirst();
    }

    private stopWaiting(): void {
        clearTimeout(this.timeout);
        this.timeout = undefined;
    }
}
