/** One frozen moment, with what each checkpoint of training guessed and what its probes read. */
import { Clock } from "../clock";
import { row, slider } from "../controls";
import { defineFigure, element } from "../dom";
import { fetchText } from "../fetch";
import { GUESS, INK, Panel } from "../flock/panel";
import { Flock, pair, Sky, type SkyConfig } from "../flock/sky";
import { Bars } from "../inside/bars";

interface Checkpoint {
  step: number;
  shares: { readable: number | null; used: number | null }[]; // for each rule
  change: number[];
  read: Record<string, number[]>;
}

const CHECKPOINTS_A_SECOND = 2;

defineFigure<{ sky: SkyConfig; tick: number; checkpoints: string }>(
  "inside-scrubber",
  async (root, config) => {
    const [sky, checkpoints] = await Promise.all([
      Sky.load(config.sky),
      fetchText(config.checkpoints).then((text): Checkpoint[] => JSON.parse(text)),
    ]);
    const { rules, birds } = config.sky;
    const flock = new Flock(sky, birds);
    flock.begin(0);
    flock.advance(config.tick);
    const truth = flock.changes();
    const bars = new Bars(
      rules.flatMap(({ name, colour }) => [
        { name: `${name} read`, colour, faint: true },
        { name: `${name} used`, colour },
      ]),
    );
    let [place, followed] = [0, 0];

    const panel = new Panel("The flock", config.sky, (bird) => {
      followed = bird;
      clock.repaint();
    });
    const clock = new Clock(panel.canvas, CHECKPOINTS_A_SECOND, (steps) => {
      if (steps) {
        input.valueAsNumber = (place + steps) % checkpoints.length;
        input.dispatchEvent(new Event("input"));
        clock.play(place < checkpoints.length - 1);
      }
      const { shares, change, read, step } = checkpoints[place];
      panel.paint(flock, followed);
      for (let bird = 0; bird < birds; bird++) {
        if (bird === followed) continue;
        panel.pin(flock.position(bird), pair(truth, bird), INK);
        panel.ring(flock.position(bird), pair(Float32Array.from(change), bird), GUESS);
      }
      for (const { name, colour } of rules) {
        panel.ring(flock.position(followed), pair(Float32Array.from(read[name]), followed), colour);
      }
      bars.set(shares.flatMap(({ readable, used }) => [readable, used]));
      root.dataset.step = String(step);
    });
    clock.play(false);

    const range = { low: 0, high: checkpoints.length - 1, value: place, step: 1 };
    const scrub = (chosen: number) => {
      place = chosen;
      clock.repaint();
    };
    const stepOf = (chosen: number) => checkpoints[chosen].step.toLocaleString("en");
    const scrubber = slider("Training step", range, scrub, stepOf);
    const input = scrubber.querySelector("input") as HTMLInputElement;
    const beside = element("div", {}, row(scrubber), bars.root, row(...clock.controls([])));
    root.append(element("div", { className: "beside" }, panel.root, beside));
  },
);
