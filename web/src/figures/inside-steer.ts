/** A variable is changed inside the live dream, and in a recording of the real game. */
import { Clock } from "../clock";
import { choice, row, slider, words } from "../controls";
import { defineFigure, element, stage } from "../dom";
import { Dream, type DreamConfig } from "../dreaming";
import { fetchText } from "../fetch";
import { Plot, type Point } from "../inside/plot";
import { Painter } from "../painter";

type Frames = number[][];

/** Written by `DreamSubject.exhibit` in probing/dream.py. Lists are by game, then by frame. */
interface Exhibit {
  variable: string;
  fork: number;
  field: number;
  values: number[];
  frames: Frames[];
  levels: Frames[];
  stops: { value: number; shifts: Frames[]; real: (number | null)[][][] }[];
}

const PAST = 5; // frames that are shown before the fork
const REST = 8; // frames for which the last one stays
const SLOWED = 4;

defineFigure<{ dream: DreamConfig; exhibit: string; row: number }>(
  "inside-steer",
  async (root, config) => {
    const [dream, exhibit] = await Promise.all([
      Dream.load(config.dream),
      fetchText(config.exhibit).then((text): Exhibit => JSON.parse(text)),
    ]);
    const { variable, fork, field, stops } = exhibit;
    const { slots, middles, scene, fps } = config.dream;
    const painter = new Painter(stage("The steered dream, and the real game's ghost"), scene);
    const plot = new Plot({ intact: "unchanged", real: "the real game", dreamed: "the dream" });
    const start = Math.max(0, fork - PAST);
    const primed = new Map<number, Dream["outputs"]>();
    let [game, stop, held, stale, shown] = [0, stops.length - 3, false, true, fork - start];
    let [dreamed, real]: Frames[] = [[], []];

    /** The dream of one game after its fork. It is shown every frame before, and all of chance. */
    async function steered(game: number, shifts: Frames): Promise<Frames> {
      const [frames, levels] = [exhibit.frames[game], exhibit.levels[game]];
      const made = frames.slice(0, fork + 1);
      dream.outputs = primed.get(game) ?? {};
      for (dream.age = primed.has(game) ? fork : 0; dream.age < levels.length; ) {
        const { age } = dream;
        if (age === fork) primed.set(game, dream.outputs);
        const steering = new Float32Array(dream.network.size("steering"));
        const shift = shifts[age - fork] ?? [];
        steering.set(shift, config.row * shift.length);
        dream.frame = Float32Array.from(made[age]);
        await dream.step(Float32Array.from(levels[age]), { steering });
        made[age + 1] ??= frames[age + 1].map((bin, i) => (slots[i].random ? bin : dream.frame[i]));
      }
      return made;
    }

    async function dreamAgain(): Promise<void> {
      const [frames, { shifts, real: after }] = [exhibit.frames[game], stops[stop]];
      const reach = stops.flatMap((each) => each.real[game]).concat(frames.slice(start));
      real = [...frames.slice(0, fork + 1), ...after[game].filter(isLived)];
      dreamed = await steered(game, shifts[game].slice(0, held ? undefined : 1));
      const path = (some: Frames, from: number) =>
        some.map((bins, age): Point => [age - fork, middles[field][bins[field]]]).slice(from);
      const values = [...reach.filter(isLived), ...dreamed.slice(start)].map(
        (bins) => middles[field][bins[field]],
      );
      const [, top, , bottom] = dream.picture(frames[0]);
      const ends = [Math.min(...values), Math.max(...values)];
      plot.draw(words(slots[field].name), top < bottom ? ends : ends.reverse(), {
        intact: path(frames, start),
        real: path(real, fork),
        dreamed: path(dreamed, fork),
      });
      root.dataset.dreamed = dreamed.map((bins) => bins[field]).join();
    }

    const clock = new Clock(root, fps / SLOWED, async (steps) => {
      while (stale) {
        stale = false;
        await dreamAgain();
      }
      shown = (shown + steps) % (dreamed.length - start + REST);
      const picture = (some: Frames) =>
        dream.picture(some[Math.min(start + shown, some.length - 1)]);
      painter.paint(picture(dreamed), [{ frame: picture(real), opacity: 0.4, tint: "#0072b2" }]);
    });

    const redoing =
      <T>(set: (value: T) => void) =>
      (value: T) => {
        set(value);
        stale = true;
        clock.repaint();
      };
    const range = { low: 0, high: stops.length - 1, value: stop, step: 1 };
    const figure = (value: number) => String(Number(value.toPrecision(2)));
    const games = exhibit.values.map((value, place): [string, number] => {
      return [`${place + 1}, truly ${figure(value)}`, place];
    });
    const manners: [string, boolean][] = [
      ["once", false],
      ["in every frame", true],
    ];
    const controls = [
      row(
        slider(
          `Set ${words(variable)} to`,
          range,
          redoing((chosen) => {
            stop = chosen;
          }),
          (place) => figure(stops[place].value),
        ),
      ),
      row(
        choice(
          "Steer",
          manners,
          held,
          redoing((chosen) => {
            held = chosen;
          }),
        ),
        choice(
          "Game",
          games,
          game,
          redoing((chosen) => {
            game = chosen;
          }),
        ),
        ...clock.controls([]),
      ),
    ];
    const beside = element("div", {}, plot.root, ...controls);
    root.append(element("div", { className: "dream steered" }, painter.canvas, beside));
  },
);

function isLived(bins: (number | null)[]): bins is number[] {
  return !bins.includes(null);
}
