// Numbers as people read them.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const ROUNDED = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** Keeps three digits, but never rounds the whole part. @param {number} value */
export function formatNumber(value) {
    return Math.abs(value) >= 100 ? WHOLE.format(value) : ROUNDED.format(Number(value.toFixed(3)));
}

/** @param {number} count @param {string} noun */
export function formatCount(count, noun) {
    return `${WHOLE.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function formatMs(ms) {
    if (ms >= 1000) return `${formatNumber(ms / 1000)} s`;
    if (ms > 0 && ms < 0.0001) return "<0.1 µs";
    if (ms > 0 && ms < 0.1) return `${formatNumber(Number((ms * 1000).toFixed(1)))} µs`;
    return `${formatNumber(ms)} ms`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
    if (bytes >= 1e9) return `${formatNumber(bytes / 1e9)} GB`;
    if (bytes >= 1e6) return `${formatNumber(bytes / 1e6)} MB`;
    if (bytes >= 1e3) return `${formatNumber(bytes / 1e3)} kB`;
    return `${formatNumber(bytes)} B`;
}

/** @param {number} bytesPerSecond */
export function formatRate(bytesPerSecond) {
    return `${formatBytes(bytesPerSecond)}/s`;
}

/** @param {number} share Of 1. */
export function formatPercent(share) {
    return `${formatNumber(Number((share * 100).toFixed(1)))}%`;
}

/** As in "2:05.3". @param {number} ms */
export function formatClock(ms) {
    const tenths = Math.floor(ms / 100);
    return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** The least of 1, 2 or 5 times a power of ten that is not below the value. @param {number} value */
export function roundUpNicely(value) {
    const power = 10 ** Math.floor(Math.log10(value));
    return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

/** @param {unknown} error */
export function messageOf(error) {
    const text = error instanceof Error ? error.message : String(error);
    return text.charAt(0).toUpperCase() + text.slice(1);
}
