// Widgets for the screen, above the world.
import { Container, Graphics, Rectangle, Sprite, Text, Texture, type FederatedPointerEvent } from "pixi.js";

export const GOLD = 0xffd35c;
const PANEL = 0x14121f;

export function label(text: string, fontSize = 15, fill = 0xf3eefc): Text {
    const stroke = { color: PANEL, width: fontSize / 4, join: "round" } as const;
    return new Text({
        text,
        resolution: 2,
        style: { fontFamily: "system-ui, sans-serif", fontWeight: "bold", fontSize, fill, stroke },
    });
}

/** Sets the text, and shortens its first part with an ellipsis until the whole fits. */
export function fitText(target: Text, first: string, rest: string, width: number): void {
    const letters = [...first];
    target.text = first + rest;
    while (target.width > width && letters.pop()) target.text = `${letters.join("")}…${rest}`;
    if (target.width > width && rest) fitText(target, first + rest, "", width);
}

/** For above a figure. A long name is shortened, and keeps the number that tells it from others. */
export function nameTag(name: string, fontSize: number, fill?: number): Text {
    const tag = label("", fontSize, fill);
    const [number = ""] = /#[\d.]+$/.exec(name) ?? [];
    fitText(tag, name.slice(0, name.length - number.length), number, 14 * fontSize);
    return tag;
}

export function panel(width: number, height: number): Graphics {
    return new Graphics()
        .roundRect(0, 0, width, height, 9)
        .fill({ color: PANEL, alpha: 0.8 })
        .stroke({ color: 0xffffff, alpha: 0.16 });
}

/** Keeps each child at an offset from a point of the screen, which is given as shares of its size. */
export class AnchoredLayer extends Container {
    private readonly places = new Map<Container, [number, number, number, number]>();

    /** For a child that is here already, it changes the place. */
    put<T extends Container>(child: T, anchor: [x: number, y: number], offset: [x: number, y: number]): T {
        this.places.set(child, [...anchor, ...offset]);
        return this.addChild(child);
    }

    arrange(width: number, height: number): void {
        for (const [child, [u, v, x, y]] of this.places)
            child.position.set(Math.round(u * width + x), Math.round(v * height + y));
    }
}

/** An image that shows only a share of itself, from the left or from the bottom, over a dark copy. */
export class FillImage extends Container {
    private readonly front: Sprite;

    constructor(
        private readonly whole: Texture,
        private readonly size: [number, number],
        private readonly from: "left" | "bottom",
        tint = 0xffffff,
    ) {
        super();
        const [width, height] = size;
        this.addChild(new Sprite({ texture: whole, width, height, tint: 0x3a3448 }));
        this.front = this.addChild(
            new Sprite({
                texture: new Texture({ source: whole.source, frame: whole.frame.clone(), dynamic: true }),
                tint,
            }),
        );
        this.fill(1);
    }

    fill(amount: number): void {
        const share = Math.min(Math.max(amount || 0, 0.001), 1);
        const [u, v] = this.from === "left" ? [share, 1] : [1, share];
        const { width, height } = this.whole;
        this.front.texture.frame.copyFrom(new Rectangle(0, height * (1 - v), width * u, height * v));
        this.front.texture.orig.copyFrom(this.front.texture.frame);
        this.front.texture.update();
        this.front.scale.set(this.size[0] / width, this.size[1] / height);
        this.front.y = this.size[1] * (1 - v);
    }

    override destroy(): void {
        this.front.texture.destroy();
        super.destroy({ children: true });
    }
}

export function button(text: string, onPress: () => void): Container {
    const widget = new Container({ eventMode: "static", cursor: "pointer", label: text });
    const caption = label(text, 14);
    caption.anchor.set(0.5);
    caption.position.set(40, 17);
    widget.addChild(panel(80, 34), caption);
    widget.on("pointerover", () => (caption.tint = GOLD)).on("pointerout", () => (caption.tint = 0xffffff));
    return widget.on("pointertap", onPress);
}

/** From 0 to 1. */
export function slider(text: string, value: number, onChange: (value: number) => void): Container {
    const [left, width] = [72, 140];
    const widget = new Container({
        eventMode: "static",
        cursor: "pointer",
        label: text,
        hitArea: new Rectangle(left - 8, -4, width + 16, 28),
    });
    const track = new FillImage(Texture.WHITE, [width, 6], "left", GOLD);
    const knob = new Graphics().circle(0, 10, 8).fill(0xf3eefc);
    track.position.set(left, 7);
    widget.addChild(label(text, 14), track, knob);

    let isHeld = false;
    const show = (share: number): void => {
        track.fill(share);
        knob.x = left + share * width;
    };
    const drag = (event: FederatedPointerEvent): void => {
        if (!isHeld) return;
        const share = Math.min(Math.max((widget.toLocal(event.global).x - left) / width, 0), 1);
        show(share);
        onChange(share);
    };
    show(value);
    widget.on("pointerdown", (event) => {
        isHeld = true;
        drag(event);
    });
    return widget
        .on("globalpointermove", drag)
        .on("pointerup", () => (isHeld = false))
        .on("pointerupoutside", () => (isHeld = false));
}
