/** The champion, live, on any course and under any live settings, with its brain on show. */
import { parseBrain } from "../brain";
import { Course } from "../course";
import { defineFigure } from "../dom";
import { fetchText } from "../fetch";
import { MindView } from "../mind";
import { Surgery } from "../surgery";
import { Creatures, World, type WorldConfig } from "../world";

interface Config {
  world: WorldConfig;
  brain: string;
  mind: boolean;
}

defineFigure<Config>("creature", async (root, config) => {
  const [world, brain] = await Promise.all([World.load(config.world), fetchText(config.brain)]);
  const champion = new Creatures(world, 1);
  champion.weights.floats.set(parseBrain(brain, config.world.sizes));
  const mind = config.mind ? new MindView(champion) : null;
  const course = new Course(world, {
    description: "The champion, running",
    begin: (seed) => champion.begin(seed),
    tick(steps, painter) {
      champion.advance(steps);
      painter.paint(champion.pictures().row(0));
      mind?.paint();
      return { status: champion.describe(0), step: champion.steps(0), over: !!champion.ending(0) };
    },
  });
  const surgery = new Surgery(champion, (transplanted) => {
    mind?.rewire();
    course.refresh(transplanted);
  });
  const controls = [course.controls(), course.settings(), surgery.panel(root)];
  root.append(course.picture(), mind?.canvas ?? "", ...controls);
  root.classList.toggle("with-mind", config.mind);
});
