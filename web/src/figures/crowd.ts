/** One generation's brains on one course, who is still going, and how the last of them ended. */
import { row, slider } from "../controls";
import { Course } from "../course";
import { defineFigure, element, stage } from "../dom";
import { fetchBytes } from "../fetch";
import { overlaysOf, Painter } from "../painter";
import { Surgery } from "../surgery";
import { Creatures, World, type WorldConfig } from "../world";

interface Config {
  world: WorldConfig;
  size: number;
  generations: { number: number; url: string }[];
}

defineFigure<Config>("crowd", async (root, { size, generations, ...config }) => {
  const world = await World.load(config.world);
  const { scene, successes } = world.config;
  const crowd = new Creatures(world, size);
  const everyone = [...Array(size).keys()];
  const lamps = everyone.map(() => element("i"));
  const tally = element("span");
  const inquest = new Painter(stage("The last one's final frame"), scene);
  for (const layer of overlaysOf(scene)) inquest.overlays.add(layer);
  const epitaph = element("p");
  const aftermath = element(
    "div",
    { className: "aftermath", hidden: true },
    inquest.canvas,
    epitaph,
  );
  let [shown, wanted, recorded] = [0, 0, false];

  const course = new Course(world, {
    description: "A generation, all on one course",
    begin(seed) {
      crowd.begin(seed);
      recorded = false;
    },
    tick(steps, painter) {
      crowd.advance(steps);
      const [pictures, headlines] = [crowd.pictures(), crowd.headlines()];
      const going = everyone.filter((i) => !crowd.ending(i));
      const [front] = everyone.toSorted(
        (a, b) => crowd.steps(b) - crowd.steps(a) || headlines[b] - headlines[a] || a - b,
      );
      const others = going.filter((i) => i !== front);
      const ghosts = others.map((i) => ({ frame: pictures.row(i), opacity: 0.3 }));
      painter.paint(pictures.row(front), ghosts);
      report();
      if (!going.length && !recorded) {
        [recorded, aftermath.hidden] = [true, false];
        inquest.paint(pictures.row(front));
        const { number } = generations[shown];
        epitaph.textContent = `The last of generation ${number} ${crowd.describe(front)}.`;
      }
      return { status: crowd.describe(front), step: crowd.steps(front), over: !going.length };
    },
  });

  const surgery = new Surgery(crowd, (transplanted) => course.refresh(transplanted));

  function report(): void {
    const endings = everyone.map((i) => crowd.ending(i) ?? "alive");
    endings.forEach((ending, i) => {
      lamps[i].className = ending === "alive" || successes.includes(ending) ? "" : "out";
    });
    const count = (name: string) => endings.filter((ending) => ending === name).length;
    const names = [...new Set(["alive", ...endings.toSorted()])];
    tally.textContent = names.map((name) => `${count(name)} ${name}`).join(", ");
  }

  async function show(place: number): Promise<void> {
    wanted = place;
    const weights = new Float32Array(await fetchBytes(generations[place].url));
    if (wanted !== place) return;
    shown = place;
    surgery.load(weights);
    course.restart();
  }

  await show(0);
  const range = { low: 0, high: generations.length - 1, value: 0, step: 1 };
  const chooser = slider("Generation", range, show, (place) => String(generations[place].number));
  const panel = element("span", { className: "lamps", ariaHidden: "true" }, ...lamps);
  root.append(course.picture(), row(chooser), row(panel, tally), course.controls());
  root.append(course.settings(), surgery.panel(root), aftermath);
});
