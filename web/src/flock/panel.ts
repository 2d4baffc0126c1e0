/** One flock on screen: its picture, arrows and rings over it, and its meters. */
import { element, stage } from "../dom";
import { Painter } from "../painter";
import type { Flock, Pair, SkyConfig } from "./sky";

export const INK = "#26343f";
export const GUESS = "#a4286a";
const ARROW = 0.24; // of the sky's side, for a push of 1

export class Panel {
  readonly root: HTMLElement;
  readonly canvas: HTMLCanvasElement;
  private readonly painter: Painter;
  private readonly context: CanvasRenderingContext2D;
  private readonly meter = element("meter", { max: 1 });
  private readonly heading = element("b");
  private readonly more = element("div", { className: "sky-figures" });
  private flock?: Flock;

  constructor(
    title: string,
    private readonly config: SkyConfig,
    follow: (bird: number) => void,
  ) {
    this.canvas = stage(`${title}: birds in a square sky`);
    this.painter = new Painter(this.canvas, config.scene);
    this.context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
    this.canvas.onclick = (event) => follow(this.nearest(event));
    const together = element("label", {}, "Heading together", this.meter, this.heading);
    const name = element("div", { className: "sky-title" }, title);
    this.root = element("div", { className: "sky" }, name, this.canvas, together, this.more);
  }

  /** The flock, with each rule's push on the bird that is followed. */
  paint(flock: Flock, followed: number): void {
    this.flock = flock;
    const pictures = flock.pictures();
    const frames = Array.from({ length: flock.count }, (_, bird) => pictures.row(bird));
    const others = frames.slice(1).map((frame) => ({ frame, opacity: 1 }));
    this.painter.paint(frames[0], others);
    const at = flock.position(followed);
    this.context.globalAlpha = 0.13;
    this.context.fillStyle = INK;
    this.context.fill(this.circle(at, 4.5));
    this.context.globalAlpha = 1;
    this.config.rules.forEach(({ colour }, rule) => {
      this.arrow(at, flock.push(followed, rule), colour);
    });
    const { heading, speed, spacing } = flock.formation();
    this.meter.value = heading || 0;
    this.heading.textContent = heading.toFixed(2);
    this.more.textContent = `speed ${speed.toFixed(2)}, spacing ${spacing.toFixed(1)}`;
  }

  arrow(from: Pair, push: Pair, colour: string): void {
    const { context } = this;
    const [x, y] = this.painter.pixel(...this.tip(from, push));
    const [tailX, tailY] = this.painter.pixel(...from);
    const barb = Math.min(this.pixels(1.8), Math.hypot(x - tailX, y - tailY) / 2);
    const back = Math.atan2(tailY - y, tailX - x);
    this.pen(colour, 0.6);
    context.moveTo(tailX, tailY);
    for (const side of [-0.5, 0.5]) {
      context.lineTo(x, y);
      context.lineTo(x + barb * Math.cos(back + side), y + barb * Math.sin(back + side));
    }
    context.stroke();
  }

  /** A thin line, with a dot where its arrow's tip would be. */
  pin(from: Pair, push: Pair, colour: string): void {
    const tip = this.tip(from, push);
    this.pen(colour, 0.18);
    for (const point of [from, tip]) this.context.lineTo(...this.painter.pixel(...point));
    this.context.stroke();
    this.context.fill(this.circle(tip, 0.5));
  }

  /** A ring where its arrow's tip would be. */
  ring(from: Pair, push: Pair, colour: string): void {
    this.pen(colour, 0.32);
    this.context.stroke(this.circle(this.tip(from, push), 1.4));
  }

  /** Lengths go by the square root, or the pushes of calm flight would be too short to see. */
  private tip([x, y]: Pair, push: Pair): Pair {
    const scale = (ARROW * this.config.size) / Math.sqrt(Math.hypot(...push) || 1);
    return [x + push[0] * scale, y + push[1] * scale];
  }

  private pen(colour: string, percent: number): void {
    const { context } = this;
    context.beginPath();
    context.strokeStyle = context.fillStyle = colour;
    context.lineCap = context.lineJoin = "round";
    context.lineWidth = Math.max(1, this.pixels(percent));
  }

  private circle(centre: Pair, percent: number): Path2D {
    const path = new Path2D();
    path.arc(...this.painter.pixel(...centre), this.pixels(percent), 0, 2 * Math.PI);
    return path;
  }

  private pixels(percent: number): number {
    return (this.canvas.width * percent) / 100;
  }

  private nearest({ offsetX, offsetY }: MouseEvent): number {
    const { flock, canvas } = this;
    if (!flock) return 0;
    const scale = canvas.width / canvas.clientWidth;
    const distances = Array.from({ length: flock.count }, (_, bird) => {
      const [x, y] = this.painter.pixel(...flock.position(bird));
      return Math.hypot(x - offsetX * scale, y - offsetY * scale);
    });
    return Math.max(0, distances.indexOf(Math.min(...distances)));
  }
}
