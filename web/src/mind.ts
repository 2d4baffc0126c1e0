/** A brain at work: each edge's width and colour is its weight, and each neuron's its activation. */
import { words } from "./controls";
import { element } from "./dom";
import type { Creatures } from "./world";

type Point = [x: number, y: number];

const [WIDTH, POSITIVE, NEGATIVE] = [720, "#0072b2", "#e69f00"];
const MOST_EDGES = 1200; // the heaviest; more would be a smear

interface Edge {
  from: number;
  to: number;
  weight: number;
}

export class MindView {
  readonly canvas = element("canvas", {
    className: "mind",
    role: "img",
    ariaLabel: "The brain's neurons, from its senses on the right to its actions on the left",
  });
  private readonly height: number;
  private edges: Edge[] = [];

  constructor(private readonly creature: Creatures) {
    const { sizes } = creature.world.config;
    this.height = Math.min(420, Math.max(280, 17 * sizes[0]));
    this.canvas.style.aspectRatio = String(WIDTH / this.height);
    this.rewire();
  }

  /** Reads the weights again. */
  rewire(): void {
    const { sizes } = this.creature.world.config;
    const weights = this.creature.weights.floats;
    const edges: Edge[] = [];
    let [first, next] = [0, 0];
    sizes.slice(1).forEach((outputs, layer) => {
      const inputs = sizes[layer];
      for (let to = first + inputs; to < first + inputs + outputs; to++, next++) {
        for (let i = 0; i < inputs; i++)
          edges.push({ from: first + i, to, weight: weights[next++] });
      }
      first += inputs;
    });
    this.edges = edges.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight)).slice(0, MOST_EDGES);
  }

  paint(): void {
    const { canvas } = this;
    if (!canvas.clientWidth) return;
    const scale = (canvas.clientWidth * devicePixelRatio) / WIDTH;
    [canvas.width, canvas.height] = [WIDTH * scale, this.height * scale];
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.scale(scale, scale);
    const { color: ink, backgroundColor: paper, fontFamily } = getComputedStyle(canvas);
    const places = this.places();
    this.paintEdges(context, places);

    const { senses, actions, spots } = this.creature.world.config;
    const firstAction = places.length - actions.length;
    context.font = `12px ${fontFamily}`;
    context.textBaseline = "middle";
    const dot = (place: Point, colour: string, opacity: number) => {
      context.beginPath();
      context.arc(...place, 6.5, 0, 2 * Math.PI);
      [context.fillStyle, context.globalAlpha] = [colour, opacity];
      context.fill();
    };
    this.creature.minds().floats.forEach((activation, neuron) => {
      const [x, y] = places[neuron];
      dot([x, y], paper, 1);
      dot([x, y], activation < 0 ? NEGATIVE : POSITIVE, Math.min(1, Math.abs(activation)));
      [context.strokeStyle, context.fillStyle, context.globalAlpha] = [ink, ink, 1];
      context.lineWidth = 1;
      context.stroke();
      const isSense = neuron < senses.length;
      const name = isSense ? senses[neuron] : actions[neuron - firstAction];
      context.textAlign = isSense ? "left" : "right";
      if (name && !spots.includes(name)) context.fillText(words(name), x + (isSense ? 12 : -12), y);
    });
  }

  private paintEdges(context: CanvasRenderingContext2D, places: Point[]): void {
    const line = (from: Point, to: Point, colour: string, width: number, opacity: number) => {
      context.beginPath();
      context.moveTo(...from);
      context.lineTo(...to);
      [context.strokeStyle, context.lineWidth, context.globalAlpha] = [colour, width, opacity];
      context.stroke();
    };
    const heaviest = Math.abs(this.edges[0].weight) || 1;
    for (const { from, to, weight } of this.edges) {
      const share = Math.abs(weight) / heaviest;
      const colour = weight < 0 ? NEGATIVE : POSITIVE;
      line(places[from], places[to], colour, 0.3 + 3 * share, 0.08 + 0.7 * share ** 1.5);
    }
    const { senses, spots } = this.creature.world.config;
    context.setLineDash([2, 3]);
    for (const name of spots) line(this.eye, places[senses.indexOf(name)], "#8a9499", 1.5, 1);
    context.setLineDash([]);
  }

  /** Where the senses that have a direction fan out from. */
  private get eye(): Point {
    return [WIDTH - 250, this.height / 2];
  }

  private places(): Point[] {
    const { sizes, senses, spots } = this.creature.world.config;
    const column = (count: number, x: number) =>
      Array.from({ length: count }, (_, i): Point => [x, ((i + 0.5) * this.height) / count]);
    const right = WIDTH - (spots.length ? 200 : 140);
    const layers = sizes.slice(1).flatMap((count, layer) => {
      return column(count, right - ((right - 90) * (layer + 1)) / (sizes.length - 1));
    });
    const plain = column(senses.length - spots.length, spots.length ? WIDTH - 100 : right);
    const along = this.creature.spots().floats;
    const inputs = senses.map((name): Point => {
      const spot = 2 * spots.indexOf(name);
      if (spot < 0) return plain.shift() as Point;
      // By the square root of the distance, so that near hits do not pile up on the eye.
      const [x, y] = [along[spot], along[spot + 1]];
      const reach = (this.height / 2 - 10) / Math.sqrt(Math.hypot(x, y) || 1);
      return [this.eye[0] + x * reach, this.eye[1] + y * reach];
    });
    return [...inputs, ...layers];
  }
}
