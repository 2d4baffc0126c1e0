/** Paints any world's list of shapes. The format is in worlds/scene.py. */

export interface Stroke {
  kind: "circle" | "line" | "polygon" | "label";
  colour: string;
  layer: string;
  text: string;
  start: number;
  stop: number;
}

export interface Scene {
  background: string;
  strokes: Stroke[];
}

/** The view's left, top, right and bottom, then each stroke's numbers. */
export type Frame = Float32Array;

export interface Ghost {
  frame: Frame;
  opacity: number;
  tint?: string;
}

const [SCENERY, CREATURE] = ["scenery", "creature"];

export function overlaysOf(scene: Scene): string[] {
  const layers = new Set(scene.strokes.map((stroke) => stroke.layer));
  return [...layers].filter((layer) => layer !== SCENERY && layer !== CREATURE);
}

export class Painter {
  /** The overlay layers that are switched on. */
  readonly overlays = new Set<string>();
  private readonly context: CanvasRenderingContext2D;
  private view = { left: 0, top: 0, across: 1, down: 1 };

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly scene: Scene,
  ) {
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  /** One creature in its world, with the ghosts of others just behind it. */
  paint(frame: Frame, ghosts: Ghost[] = []): void {
    const { context, canvas, scene } = this;
    this.fit(frame);
    context.globalAlpha = 1;
    context.fillStyle = scene.background;
    context.fillRect(0, 0, canvas.width, canvas.height);
    const creature = scene.strokes.filter((stroke) => stroke.layer === CREATURE);
    for (const stroke of scene.strokes) {
      if (stroke === creature[0]) {
        for (const ghost of ghosts) for (const part of creature) this.stroke(part, ghost);
      }
      const { layer } = stroke;
      if (layer === SCENERY || layer === CREATURE || this.overlays.has(layer)) {
        this.stroke(stroke, { frame, opacity: 1 });
      }
    }
    context.globalAlpha = 1;
  }

  /** A point of the world, in the canvas's pixels. */
  pixel(x: number, y: number): [number, number] {
    const { left, top, across, down } = this.view;
    return [(x - left) * across, (y - top) * down];
  }

  private fit([left, top, right, bottom]: Frame): void {
    const { canvas } = this;
    const aspect = Math.abs((right - left) / (bottom - top));
    canvas.style.setProperty("--aspect", aspect.toFixed(3));
    const width = Math.round(canvas.clientWidth * Math.min(devicePixelRatio, 2));
    if (canvas.width !== width) [canvas.width, canvas.height] = [width, Math.round(width / aspect)];
    this.view = { left, top, across: width / (right - left), down: canvas.height / (bottom - top) };
  }

  private stroke({ kind, colour, text, start, stop }: Stroke, look: Ghost): void {
    const { context } = this;
    const { frame } = look;
    if (!(frame[start] > 0)) return;
    const size = Math.abs(frame[start + 1] * this.view.across);
    const [x, y] = this.pixel(frame[start + 2], frame[start + 3]);
    context.globalAlpha = Math.min(frame[start], 1) * look.opacity;
    context.fillStyle = context.strokeStyle = look.tint ?? colour;
    if (kind === "label") {
      context.font = `600 ${size}px system-ui, sans-serif`;
      [context.textAlign, context.textBaseline] = ["center", "middle"];
      context.fillText(text.replace("{}", String(Math.round(frame[stop - 1]))), x, y);
      return;
    }
    context.beginPath();
    if (kind === "circle") context.arc(x, y, size, 0, 2 * Math.PI);
    else
      for (let i = start + 2; i < stop; i += 2)
        context.lineTo(...this.pixel(frame[i], frame[i + 1]));
    if (kind === "line") {
      context.lineCap = context.lineJoin = "round";
      context.lineWidth = size || devicePixelRatio;
      context.stroke();
    } else context.fill();
  }
}
