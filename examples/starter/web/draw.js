// Paints what the client sees, with the hill in the middle of the window.

const SHOWN_WIDTH = 1700;
const SHOWN_HEIGHT = 1200;

export const nameOf = (climber) => climber.text("Avatar", "name");

/** The same in every window, since it comes from the name. */
export function colourOf(climber) {
    const hue = [...nameOf(climber)].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0);
    return `hsl(${hue} 80% 70%)`;
}

function fillCircle(pen, x, y, radius, colour) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
    pen.fill();
}

function drawSummit(pen, summit, { x, y }) {
    const radius = summit.number("Summit", "radius");
    for (const share of [1, 0.75, 0.5, 0.25]) fillCircle(pen, x, y, radius * share, "#4fd18b30");
}

function drawWall(pen, { isBox, x, y, halfX, halfY, headingX, headingY }) {
    if (!isBox) return fillCircle(pen, x, y, halfX, "#46526b");
    pen.save();
    pen.transform(headingX, headingY, -headingY, headingX, x, y);
    pen.fillStyle = pen.strokeStyle = "#46526b";
    pen.fillRect(-halfX, -halfY, 2 * halfX, 2 * halfY);
    pen.strokeRect(-halfX, -halfY, 2 * halfX, 2 * halfY);
    pen.restore();
}

function drawClimber(pen, climber, { x, y }, own) {
    if (climber.id === own.thing) fillCircle(pen, x, y, own.radius + 6, "white");
    fillCircle(pen, x, y, own.radius, colourOf(climber));
    pen.fillStyle = "white";
    pen.fillText(nameOf(climber), x, y - own.radius - 18);
}

export function draw(canvas, client) {
    // Setting the size also clears the canvas.
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    const scale = Math.min(canvas.width / SHOWN_WIDTH, canvas.height / SHOWN_HEIGHT);
    pen.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
    pen.font = "600 26px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.lineWidth = 2;

    const things = [...client.world.things.values()];
    for (const thing of things) if (thing.kind === "Summit") drawSummit(pen, thing, client.placementOf(thing));
    for (const wall of client.walls) drawWall(pen, wall);
    for (const thing of things)
        if (thing.kind === "Climber") drawClimber(pen, thing, client.placementOf(thing), client.world.own);
}
