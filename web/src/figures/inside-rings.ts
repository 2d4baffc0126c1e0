/** The stored probes, reading each rule's push from the live model's activations. */
import { Clock } from "../clock";
import { button, choice, row } from "../controls";
import { defineFigure, element } from "../dom";
import { fetchText } from "../fetch";
import { Panel } from "../flock/panel";
import { Flock, Sky, type SkyConfig } from "../flock/sky";
import { Bars } from "../inside/bars";
import { Network, type NetworkConfig } from "../network";

type BySiteAndRule<T> = Record<string, Record<string, T>>;

interface Config {
  sky: SkyConfig;
  network: NetworkConfig;
  probes: string; // for x and for y: the weights, then the bias
  scores: BySiteAndRule<number | null>;
  site: string;
}

const CLIP = 240; // ticks, after which a flock is calm and there is little to see

defineFigure<Config>("inside-rings", async (root, config) => {
  const [sky, network, probes] = await Promise.all([
    Sky.load(config.sky),
    Network.load(config.network),
    fetchText(config.probes).then((text): BySiteAndRule<number[][]> => JSON.parse(text)),
  ]);
  const { rules, birds, fps } = config.sky;
  const flock = new Flock(sky, birds);
  const bars = new Bars(rules, (r2) => r2.toFixed(2));
  let [site, followed, course, age] = [config.site, 0, 0, CLIP];

  function follow(bird: number): void {
    followed = bird % birds;
    clock.repaint();
  }
  const panel = new Panel("The simulator", config.sky, follow);
  const clock = new Clock(panel.canvas, fps / 2, async (ticks) => {
    if (age >= CLIP) {
      flock.begin(course++);
      age = 0;
    }
    flock.advance(ticks);
    age += ticks;
    const outputs = await network.run({ birds: flock.states() });
    const width = outputs[site].length / birds;
    const state = outputs[site].subarray(followed * width, (followed + 1) * width);
    const read = (line: number[]) => state.reduce((sum, x, i) => sum + x * line[i], line[width]);
    panel.paint(flock, followed);
    const misses = rules.map(({ name, colour }, rule) => {
      const [x, y] = probes[site][name].map(read);
      const [trueX, trueY] = flock.push(followed, rule);
      panel.ring(flock.position(followed), [x, y], colour);
      return Math.hypot(x - trueX, y - trueY);
    });
    bars.set(rules.map(({ name }) => config.scores[site][name]));
    root.dataset.misses = misses.join();
  });

  const sites = Object.keys(probes).map((name): [string, string] => [name, name]);
  const where = choice("Site", sites, site, (chosen) => {
    site = chosen;
    clock.repaint();
  });
  const next = button("Next bird", () => follow(followed + 1));
  const beside = element("div", {}, row(where), bars.root, row(...clock.controls([]), next));
  root.append(element("div", { className: "beside" }, panel.root, beside));
});
