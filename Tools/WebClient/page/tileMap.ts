// Reads the simple form of Tiled map that the sample has. The server reads many more, and the page shows those by their
// walls.
import type { Wall } from "../library/index.js";
import { PIXELS, UNITS } from "./textures.js";

const CELL = PIXELS * UNITS;
// The picture is one texture, and every graphics card takes 4,096 pixels.
const MAX_CELLS_ACROSS = 4096 / PIXELS;
// As a share of a cell. Walls arrive as 32-bit floats.
const TOLERANCE = 1e-3;

interface TiledLayer {
    type: string;
    data?: number[] | string;
    offsetx?: number;
    offsety?: number;
    properties?: { name: string; value: unknown }[];
}

export interface TiledFile {
    orientation?: string;
    width: number;
    height: number;
    tilewidth?: number;
    tileheight?: number;
    tilesets?: { firstgid: number; image?: string; tilecount?: number }[];
    layers?: TiledLayer[];
}

export interface TileMap {
    width: number;
    height: number;
    /** Tile ids, row by row. */
    layers: number[][];
    solidCells: Set<string>;
}

const cellKey = (column: number, row: number, collisionLayer: unknown): string => `${column} ${row} ${collisionLayer}`;

/** Nothing for a map that the page would draw wrongly. */
export function readTileMap(file: TiledFile): TileMap | undefined {
    const { orientation, width, height, tilewidth, tileheight, tilesets: [tileset] = [], layers = [] } = file;
    if (orientation !== "orthogonal" || tilewidth !== PIXELS || tileheight !== PIXELS) return undefined;
    if (tileset?.image !== "tiles.png" || tileset.firstgid !== 1) return undefined;
    if (Math.max(width, height) > MAX_CELLS_ACROSS) return undefined;

    const map: TileMap = { width, height, layers: [], solidCells: new Set() };
    for (const { type, data, offsetx, offsety, properties } of layers) {
        if (type === "objectgroup") continue;
        // A flipped tile, or one from another tileset, has a higher id.
        if (!Array.isArray(data) || offsetx || offsety || data.some((id) => id > (tileset.tilecount ?? 0)))
            return undefined;
        map.layers.push(data);
        const property = (wanted: string): unknown => properties?.find(({ name }) => name === wanted)?.value;
        if (property("collides") !== true) continue;
        data.forEach((id, index) => {
            if (id) map.solidCells.add(cellKey(index % width, Math.floor(index / width), property("layer") ?? 0));
        });
    }
    return map;
}

/** Whether the walls cover the map's solid cells and nothing else, however the server has merged them. */
export function hasWalls({ solidCells }: TileMap, walls: readonly Wall[]): boolean {
    const covered = new Set<string>();
    for (const { isBox, x, y, halfX, halfY, headingY, layer } of walls) {
        const sides = [x - halfX, y - halfY, x + halfX, y + halfY].map((side) => side / CELL);
        const isOnGrid = sides.every((side) => Math.abs(side - Math.round(side)) < TOLERANCE);
        const [left = 0, top = 0, right = 0, bottom = 0] = sides.map(Math.round);
        if (!isBox || Math.abs(headingY) > TOLERANCE || !isOnGrid || left === right || top === bottom) return false;
        for (let row = top; row < bottom; ++row) {
            for (let column = left; column < right; ++column) {
                const cell = cellKey(column, row, layer);
                if (!solidCells.has(cell)) return false;
                covered.add(cell);
            }
        }
    }
    return covered.size > 0 && covered.size === solidCells.size;
}
