/** A small plot of paths over frames. Its colours are the stylesheet's. */
import { element } from "../dom";

export type Point = [frame: number, value: number];
const [WIDTH, HEIGHT, LEFT, BELOW, EDGE] = [400, 280, 38, 36, 10];

function shape(tag: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

export class Plot {
  readonly root: HTMLElement;
  private readonly svg = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });

  /** `legend` gives the words for each path, by its class. */
  constructor(legend: Record<string, string>) {
    const keys = Object.entries(legend).map(([className, words]) =>
      element("span", { className }, words),
    );
    const below = element("div", { className: "legend" }, ...keys);
    this.root = element("div", { className: "plot" }, this.svg, below);
  }

  /** `top` and `bottom` are the values at those edges. */
  draw(name: string, [top, bottom]: number[], paths: Record<string, Point[]>): void {
    const frames = Object.values(paths).flatMap((path) => path.map(([frame]) => frame));
    const [first, last] = [Math.min(...frames), Math.max(...frames)];
    const x = (frame: number) => LEFT + ((frame - first) / (last - first)) * (WIDTH - LEFT - EDGE);
    const y = (value: number) => EDGE + ((value - top) / (bottom - top)) * (HEIGHT - BELOW - EDGE);
    const label = (at: number[], anchor: string, text: string) =>
      shape("text", { x: at[0], y: at[1], "text-anchor": anchor }, text);
    const axes = [
      shape("path", {
        class: "axis",
        d: `M${x(0)} ${y(top)}V${y(bottom)}M${x(first)} ${y(bottom)}H${x(last)}`,
      }),
      ...[top, bottom].map((value) =>
        label([LEFT - 6, y(value) + 4], "end", String(Number(value.toPrecision(3)))),
      ),
      ...[first, 0, last].map((frame) => label([x(frame), y(bottom) + 16], "middle", `${frame}`)),
      label([x((first + last) / 2), HEIGHT - 3], "middle", `${name}, frame by frame`),
    ];
    const marks = Object.entries(paths).flatMap(([kind, path]) => [
      shape("polyline", { class: kind, points: path.map(([f, v]) => [x(f), y(v)]).join(" ") }),
      ...path.map(([f, v]) => shape("circle", { class: kind, cx: x(f), cy: y(v), r: 3 })),
    ]);
    this.svg.ariaLabel = `${name} in the dream and in the real game`;
    this.svg.replaceChildren(...axes, ...marks);
  }
}
