// Outlines on a grid of 16 by 16, which take the colour of the text around them.

const PATHS = {
    overview: "M1.5 8.5h3l2-5.5 3 10 2-4.5h3",
    players: "M8 7.5a2.6 2.6 0 1 0 0-5.2 2.6 2.6 0 0 0 0 5.2M2.8 13.8c.4-2.6 2.4-3.9 5.2-3.9s4.8 1.3 5.2 3.9",
    rooms: "M2.5 2.5h4.2v4.2h-4.2zM9.3 2.5h4.2v4.2h-4.2zM2.5 9.3h4.2v4.2h-4.2zM9.3 9.3h4.2v4.2h-4.2z",
    profiler: "M2.5 3.5h11M2.5 8h7M2.5 12.5h4",
    playground: "M4 4h8l2.5 7-1.5 1.5-3-2h-4l-3 2-1.5-1.5zM5.5 6.3v2M4.5 7.3h2M10.7 7.3h.1",
    replays: "M2.5 8a5.5 5.5 0 1 0 1.7-4l-1.7 1.6M2.5 2.5v3.1h3.1M8 5.3v2.9l2 1.2",
    announce: "M2.5 6v4h3l7 3v-10l-7 3zM5.5 10v3.5",
    drain: "M8 2c2.5 3 4 5 4 7.5a4 4 0 0 1-8 0c0-2.5 1.5-4.5 4-7.5z",
    signOut: "M6.5 2.5h-4v11h4M6.5 8h7M11 5.3l2.7 2.7-2.7 2.7",
    fit: "M2.5 6v-3.5h3.5M10 2.5h3.5v3.5M13.5 10v3.5h-3.5M6 13.5h-3.5v-3.5",
    follow: "M8 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8M8 1.5v4M8 10.5v4M1.5 8h4M10.5 8h4",
    plus: "M8 3.5v9M3.5 8h9",
    minus: "M3.5 8h9",
    close: "M4 4l8 8M12 4l-8 8",
    download: "M8 2.5v7.5M5 7.3l3 3 3-3M2.5 13.5h11",
    play: "M5 3l8 5-8 5z",
    pause: "M5.5 3.5v9M10.5 3.5v9",
    first: "M4 3.5v9M12 3.5l-5 4.5 5 4.5z",
    last: "M12 3.5v9M4 3.5l5 4.5-5 4.5z",
    left: "M10 3.5l-4.5 4.5 4.5 4.5",
    right: "M6 3.5l4.5 4.5-4.5 4.5",
    up: "M3.5 10l4.5-4.5 4.5 4.5",
    down: "M3.5 6l4.5 4.5 4.5-4.5",
};

/** @typedef {keyof typeof PATHS} IconName */

const SVG = "http://www.w3.org/2000/svg";

/** @param {IconName} name */
export function icon(name) {
    const path = document.createElementNS(SVG, "path");
    path.setAttribute("d", PATHS[name]);
    const svg = document.createElementNS(SVG, "svg");
    svg.setAttribute("class", "icon");
    svg.setAttribute("viewBox", "0 0 16 16");
    svg.setAttribute("aria-hidden", "true");
    svg.append(path);
    return svg;
}
