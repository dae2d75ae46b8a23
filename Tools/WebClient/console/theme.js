// The colours and fonts of what is drawn on a canvas. They match the variables in style.css.

export const COLORS = {
    text: "#e7ebf3",
    muted: "#919cb1",
    line: "#232a38",
    ground: "#0a0d13",
    teal: "#4fd6be",
    blue: "#6ea8fe",
    amber: "#f5b85a",
    red: "#ff7a85",
    violet: "#b79cff",
    green: "#9bd96b",
    pink: "#f291d0",
    orange: "#ff9a62",
    cyan: "#66d4f5",
    yellow: "#e6dc6e",
};

const { teal, blue, amber, violet, red, green, pink, cyan, orange, yellow } = COLORS;
const BRIGHT = [blue, teal, amber, violet, red, green, pink, cyan, orange, yellow];
const DEEP = ["#b5651d", "#2e8b57", "#a8323e", "#8a8f2a", "#7a4fd6", "#1f8a9e", "#b0408f", "#3f63e0", "#c9d1e0"];
const SERIES = [...BRIGHT, ...DEEP];

/** @param {number} index */
export function seriesColor(index) {
    // Past the palette, steps of the golden angle keep neighbours apart.
    return SERIES[index] ?? `hsl(${(index * 137.5) % 360} 55% 62%)`;
}

export const SMALL_FONT = '11px Inter, system-ui, "Segoe UI", sans-serif';
