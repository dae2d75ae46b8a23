import { Texture } from "pixi.js";
import spritesUrl from "../art/sprites.png";

export const PIXELS = 16;
/** The server's units for each pixel of the art. */
export const UNITS = 5;
const COLUMNS = 8;
/** A halo's texture has this many texels for each pixel, and is three sprites wide. */
export const HALO_DETAIL = 2;

/** Places in the sheet that no clip of the server's names. */
export const Art = { coin: 16, fireball: 20, portal: 21, beam: 22, shadow: 23 } as const;

export async function loadImage(url: string): Promise<HTMLImageElement> {
    const image = new Image();
    image.src = url;
    await image.decode();
    return image;
}

export function paint(
    width: number,
    height: number,
    draw: (pen: CanvasRenderingContext2D) => void,
    isSmooth = false,
): Texture {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    draw(canvas.getContext("2d") as CanvasRenderingContext2D);
    const texture = Texture.from(canvas, true);
    texture.source.scaleMode = isSmooth ? "linear" : "nearest";
    return texture;
}

export function drawCell(
    pen: CanvasRenderingContext2D,
    sheet: HTMLImageElement,
    index: number,
    x: number,
    y: number,
    size = PIXELS,
): void {
    pen.drawImage(
        sheet,
        (index % COLUMNS) * PIXELS,
        Math.floor(index / COLUMNS) * PIXELS,
        PIXELS,
        PIXELS,
        x,
        y,
        size,
        size,
    );
}

export interface Frame {
    colour: Texture;
    grey: Texture;
    halo: Texture;
}

/** The sprite sheet. Each frame's textures are made once, when it is first shown. */
export class Sheet {
    private readonly frames = new Map<number, Frame>();

    private constructor(private readonly image: HTMLImageElement) {}

    static async load(): Promise<Sheet> {
        return new Sheet(await loadImage(spritesUrl));
    }

    frame(index: number): Frame {
        const frame = this.frames.get(index) ?? this.makeFrame(index);
        this.frames.set(index, frame);
        return frame;
    }

    private makeFrame(index: number): Frame {
        const size = PIXELS * HALO_DETAIL;
        const drawGrey = (pen: CanvasRenderingContext2D): void => {
            drawCell(pen, this.image, index, 0, 0);
            pen.globalCompositeOperation = "saturation";
            pen.fillRect(0, 0, PIXELS, PIXELS);
            pen.globalCompositeOperation = "destination-in";
            drawCell(pen, this.image, index, 0, 0);
        };
        // Only the shadow lands on the canvas.
        const drawHalo = (pen: CanvasRenderingContext2D): void => {
            Object.assign(pen, { shadowColor: "white", shadowBlur: size / 2, shadowOffsetX: 3 * size });
            for (let pass = 0; pass < 2; ++pass) drawCell(pen, this.image, index, -2 * size, size, size);
        };
        return {
            colour: paint(PIXELS, PIXELS, (pen) => drawCell(pen, this.image, index, 0, 0)),
            grey: paint(PIXELS, PIXELS, drawGrey),
            halo: paint(3 * size, 3 * size, drawHalo, true),
        };
    }
}
