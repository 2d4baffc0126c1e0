/** Inside the model, for one bird: whom it hears in each round, and its hidden state after it. */
import { element } from "../dom";
import type { Arrays } from "../network";
import { GUESS, INK } from "./panel";
import type { Flock } from "./sky";

const SIDE = 240; // of a map, in its canvas's pixels
const CELL = 20;
const ACROSS = SIDE / CELL;

export class Notes {
  readonly root = element("div", { className: "notes" });
  /** One head of attention, or null for the mean of them all. */
  head: number | null = null;
  private readonly pages: { site: string; map: HTMLCanvasElement; grid: HTMLCanvasElement }[];

  constructor(
    rounds: number,
    private readonly heads: number,
    width: number,
  ) {
    const sites = ["embedding", ...Array.from({ length: rounds }, (_, round) => `blocks.${round}`)];
    this.pages = sites.map((site, round) => {
      const title = round ? `Round ${round}` : "Before listening";
      const map = canvas(`${title}: whom the bird hears`, SIDE);
      const grid = canvas(`${title}: its hidden state`, CELL * Math.ceil(width / ACROSS));
      const name = element("div", { className: "sky-title" }, title);
      this.root.append(element("div", {}, name, map, grid));
      return { site, map, grid };
    });
  }

  paint(flock: Flock, bird: number, outputs: Arrays): void {
    const own = (site: string) => {
      const width = outputs[site].length / flock.count;
      return outputs[site].subarray(bird * width, (bird + 1) * width);
    };
    this.pages.forEach(({ site, map, grid }, round) => {
      paintMap(map, flock, bird, round ? this.shares(own(`${site}.pattern`)) : []);
      paintGrid(grid, own(site));
    });
  }

  /** From (heads, others) to each other bird's share of the attention. */
  private shares(pattern: Float32Array): number[] {
    const others = pattern.length / this.heads;
    const heads = this.head === null ? [...Array(this.heads).keys()] : [this.head];
    return Array.from({ length: others }, (_, other) => {
      return heads.reduce((sum, head) => sum + pattern[head * others + other], 0) / heads.length;
    });
  }
}

function canvas(ariaLabel: string, height: number): HTMLCanvasElement {
  return element("canvas", { width: SIDE, height, role: "img", ariaLabel });
}

/** The sky around one bird. A disc's area is a bird's share of its attention. */
function paintMap(map: HTMLCanvasElement, flock: Flock, bird: number, shares: number[]): void {
  const context = map.getContext("2d") as CanvasRenderingContext2D;
  const { size, scene } = flock.sky.config;
  const centre = flock.position(bird);
  const disc = (x: number, y: number, radius: number, colour: string) => {
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fillStyle = colour;
    context.fill();
  };
  context.fillStyle = scene.background;
  context.fillRect(0, 0, SIDE, SIDE);
  shares.forEach((share, other) => {
    const [x, y] = flock.position(other).map((along, axis) => {
      return (((along - centre[axis]) / size + 1.5) % 1) * SIDE;
    });
    context.beginPath();
    context.moveTo(SIDE / 2, SIDE / 2);
    context.lineTo(x, y);
    context.strokeStyle = `${GUESS}55`;
    context.lineWidth = Math.max(0.01, 12 * share);
    context.stroke();
    disc(x, y, 30 * Math.sqrt(share), `${GUESS}66`);
    disc(x, y, 2, INK);
  });
  disc(SIDE / 2, SIDE / 2, 4.5, INK);
}

/** Orange above 0 and blue below, scaled to the state's own size. */
function paintGrid(grid: HTMLCanvasElement, state: Float32Array): void {
  const context = grid.getContext("2d") as CanvasRenderingContext2D;
  const typical = Math.hypot(...state) / Math.sqrt(state.length) || 1;
  context.clearRect(0, 0, grid.width, grid.height);
  state.forEach((value, place) => {
    context.globalAlpha = 0.08 + 0.92 * Math.tanh((0.7 * Math.abs(value)) / typical);
    context.fillStyle = value > 0 ? "#e69f00" : "#0072b2";
    const [x, y] = [place % ACROSS, Math.floor(place / ACROSS)];
    context.fillRect(x * CELL + 1, y * CELL + 1, CELL - 2, CELL - 2);
  });
}
