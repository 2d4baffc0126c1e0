/** Leaders of several generations on one course. The picture follows one, and the rest are ghosts. */
import { Course } from "../course";
import { defineFigure, element } from "../dom";
import { fetchBytes } from "../fetch";
import { Surgery } from "../surgery";
import { Creatures, World, type WorldConfig } from "../world";

interface Config {
  world: WorldConfig;
  generations: number[];
  brains: string;
}

const TINTS = ["#d55e00", "#e69f00", "#cc79a7", "#56b4e9", "#0072b2", "#009e73"];

defineFigure<Config>("race", async (root, { generations, ...config }) => {
  const [world, brains] = await Promise.all([World.load(config.world), fetchBytes(config.brains)]);
  const runners = new Creatures(world, generations.length);
  runners.weights.floats.set(new Float32Array(brains));
  let followed = generations.length - 1;

  const lanes = generations.map((generation, runner) => {
    const tint = TINTS[TINTS.length - generations.length + runner];
    const [bar, status] = [element("i"), element("span")];
    bar.style.background = tint;
    const radio = element("input", {
      type: "radio",
      name: "race",
      checked: runner === followed,
      ariaLabel: `Follow generation ${generation}`,
      oninput() {
        followed = runner;
        course.restart();
      },
    });
    const label = element("label", {}, radio, `Gen. ${generation}`, element("b", {}, bar), status);
    return { runner, tint, bar, status, label };
  });

  const course = new Course(world, {
    description: "Leaders of several generations, racing",
    begin: (seed) => runners.begin(seed),
    tick(steps, painter) {
      runners.advance(steps);
      const [pictures, headlines] = [runners.pictures(), runners.headlines()];
      const ghosts = lanes
        .filter(({ runner }) => runner !== followed)
        .map(({ runner, tint }) => ({ frame: pictures.row(runner), opacity: 0.45, tint }));
      painter.paint(pictures.row(followed), ghosts);
      const furthest = Math.max(...headlines, 1);
      for (const { runner, bar, status } of lanes) {
        bar.style.width = `${(100 * Math.max(headlines[runner], 0)) / furthest}%`;
        status.textContent = runners.describe(runner);
      }
      return { status: "", step: runners.steps(followed), over: !!runners.ending(followed) };
    },
  });
  const standings = element("div", { className: "standings" }, ...lanes.map(({ label }) => label));
  const surgery = new Surgery(runners, (anew) => course.refresh(anew), generations.length - 1);
  root.append(
    course.picture(),
    standings,
    course.controls(),
    course.settings(),
    surgery.panel(root),
  );
});
