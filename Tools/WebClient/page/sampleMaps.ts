import type { Texture } from "pixi.js";
import tilesUrl from "../../../GameServer/Game/assets/tiles.png";
import type { Wall } from "../library/index.js";
import { drawCell, loadImage, paint, PIXELS } from "./textures.js";
import { hasWalls, readTileMap, type TileMap } from "./tileMap.js";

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

function drawMap(pen: CanvasRenderingContext2D, map: TileMap, tiles: HTMLImageElement): void {
    const { layers } = map;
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

/** Pictures of the maps that were bundled with the page. Each is drawn once, when it is first needed. */
export class SampleMaps {
    private readonly maps = SAMPLE_MAP_FILES.flatMap((file) => readTileMap(file) ?? []);
    private readonly textures = new Map<TileMap, Texture>();

    private constructor(private readonly tiles: HTMLImageElement) {}

    static async load(): Promise<SampleMaps> {
        return new SampleMaps(await loadImage(tilesUrl));
    }

    /** A room's type does not tell which map it has, since the server may have been given other files. */
    pictureOf(walls: readonly Wall[]): Texture | undefined {
        const map = this.maps.find((candidate) => hasWalls(candidate, walls));
        if (!map) return undefined;
        const texture =
            this.textures.get(map) ??
            paint(map.width * PIXELS, map.height * PIXELS, (pen) => drawMap(pen, map, this.tiles));
        this.textures.set(map, texture);
        return texture;
    }
}
