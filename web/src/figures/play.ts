/** A person in the world, with the champion's ghost on the same course. */
import { parseBrain } from "../brain";
import { Course } from "../course";
import { defineFigure } from "../dom";
import { fetchText } from "../fetch";
import { Keys } from "../keys";
import { Surgery } from "../surgery";
import { Creatures, World, type WorldConfig } from "../world";

interface Config {
  world: WorldConfig;
  brain: string | null;
  keys: Record<string, string>;
}

const GRACE = 500; // ms after the end in which a late press does not start a new game

defineFigure<Config>("play", async (root, config) => {
  const world = await World.load(config.world);
  const [person, champion] = [new Creatures(world, 1), config.brain && new Creatures(world, 1)];
  if (champion && config.brain) {
    champion.weights.floats.set(parseBrain(await fetchText(config.brain), world.config.sizes));
  }
  const held = world.heap.block(1, Object.keys(config.keys).length);
  const steer = person.steeredBy(held);
  let lastAlive = 0;

  const course: Course = new Course(world, {
    description: "The game. Touch it, or hold a key",
    waits: true,
    begin(seed) {
      person.begin(seed);
      if (champion) champion.begin(seed);
    },
    tick(steps, painter) {
      if (steps && !person.ending(0)) {
        held.floats.set(keys.take());
        steer(steps);
        if (champion) champion.advance(person.steps(0) - champion.steps(0));
        lastAlive = performance.now();
      }
      const ghost = champion && {
        frame: champion.pictures().row(0),
        opacity: 0.45,
        tint: "#0072b2",
      };
      painter.paint(person.pictures().row(0), ghost ? [ghost] : []);
      const rival = champion ? `. Champion: ${champion.describe(0)}` : "";
      const status = person.steps(0) ? `You: ${person.describe(0)}${rival}` : "Press to start";
      return { status, step: person.steps(0), over: !!person.ending(0) };
    },
  });
  const keys = new Keys(root, course.painter.canvas, config.keys, () => {
    if (person.ending(0) && performance.now() - lastAlive > GRACE) course.restart();
    course.clock.play(true);
  });
  root.append(course.picture(), keys.buttons, course.controls([0.25, 0.5, 1]), course.settings());
  if (champion) root.append(new Surgery(champion, (anew) => course.refresh(anew)).panel(root));
  // On a page that is only the game, the keys should work at once.
  if (document.querySelectorAll("figure").length === 1) {
    course.painter.canvas.focus({ preventScroll: true });
  }
});
