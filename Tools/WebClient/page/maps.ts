import { Graphics, Sprite, type Container, type Texture } from "pixi.js";
import arena from "../../../GameServer/Game/assets/arena.tmj";
import tilesUrl from "../../../GameServer/Game/assets/tiles.png";
import town from "../../../GameServer/Game/assets/town.tmj";
import type { Wall } from "../library/index.js";
import { drawCell, loadImage, paint, PIXELS, UNITS } from "./textures.js";

type TiledMap = typeof town;

// By Tiled's tile ids.
const SHORES = new Map([
    [4, "#8fa05a"],
    [5, "#c9ecf7"],
    [13, "#4a4668"],
    [16, "#7a2a22"],
]);
const LIGHTS = new Map([
    [16, "#ff5a1e1c"],
    [17, "#ffa04a70"],
]);
const ROUND = new Set([6, 15]);

function drawMap(pen: CanvasRenderingContext2D, map: TiledMap, tiles: HTMLImageElement): void {
    const layers = map.layers.map(({ data }) => data).filter((data) => data !== undefined);
    const forEachTile = (data: number[], visit: (id: number, x: number, y: number, index: number) => void): void =>
        data.forEach(
            (id, index) => id && visit(id, (index % map.width) * PIXELS, Math.floor(index / map.width) * PIXELS, index),
        );

    for (const data of layers) {
        if (data === layers.at(-1)) {
            pen.fillStyle = "#14122a48";
            forEachTile(data, (id, x, y) => {
                pen.beginPath();
                if (ROUND.has(id)) pen.ellipse(x + 9, y + 14, 7, 3, 0, 0, 7);
                else pen.rect(x + 3, y + 4, PIXELS, PIXELS);
                pen.fill();
            });
        }
        forEachTile(data, (id, x, y, index) => {
            drawCell(pen, tiles, id - 1, x, y);
            if (!SHORES.has(id)) return;
            pen.fillStyle = SHORES.get(id) as string;
            if (data[index - map.width] !== id) pen.fillRect(x, y, PIXELS, 1);
            if (data[index + map.width] !== id) pen.fillRect(x, y + PIXELS - 1, PIXELS, 1);
            if (data[index - 1] !== id) pen.fillRect(x, y, 1, PIXELS);
            if (data[index + 1] !== id) pen.fillRect(x + PIXELS - 1, y, 1, PIXELS);
        });
    }
    pen.globalCompositeOperation = "lighter";
    for (const data of layers) {
        forEachTile(data, (id, x, y) => {
            if (!LIGHTS.has(id)) return;
            const light = pen.createRadialGradient(x + 8, y + 8, 0, x + 8, y + 8, 48);
            light.addColorStop(0, LIGHTS.get(id) as string);
            light.addColorStop(1, "#00000000");
            pen.fillStyle = light;
            pen.fillRect(x - 40, y - 40, 96, 96);
        });
    }
}

export function traceWalls(pen: Graphics, walls: readonly Wall[]): Graphics {
    for (const { isBox, x, y, halfX, halfY, headingX: c, headingY: s } of walls) {
        const corner = (u: number, v: number): number[] => [
            x + u * halfX * c - v * halfY * s,
            y + u * halfX * s + v * halfY * c,
        ];
        if (isBox) pen.poly([...corner(1, 1), ...corner(-1, 1), ...corner(-1, -1), ...corner(1, -1)]);
        else pen.circle(x, y, halfX);
    }
    return pen;
}

/** The room types' maps, each drawn once. */
export class Maps {
    private constructor(private readonly textures: Map<string, Texture>) {}

    static async load(): Promise<Maps> {
        const tiles = await loadImage(tilesUrl);
        const draw = (map: TiledMap): Texture =>
            paint(map.width * PIXELS, map.height * PIXELS, (pen) => drawMap(pen, map, tiles));
        return new Maps(
            new Map([
                ["town", draw(town)],
                ["arena", draw(arena)],
            ]),
        );
    }

    /** A room that has no map here is shown by its walls. */
    show(roomType: string, walls: readonly Wall[]): Container {
        const texture = this.textures.get(roomType);
        return texture ? new Sprite({ texture, scale: UNITS }) : traceWalls(new Graphics(), walls).fill(0x5d5879);
    }
}
