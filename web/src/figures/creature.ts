/** The champion, live, on any course and under any live settings. */
import { parseBrain } from "../brain";
import { Clock } from "../clock";
import { button, courseField, row, settingsPanel } from "../controls";
import { defineFigure, element, stage } from "../dom";
import { fetchText } from "../fetch";
import { Painter } from "../painter";
import { Creatures, World, type WorldConfig } from "../world";

defineFigure<{ world: WorldConfig; brain: string }>("creature", async (root, config) => {
  const [world, brain] = await Promise.all([World.load(config.world), fetchText(config.brain)]);
  const { fps, scene, settings, sizes, headline } = config.world;
  const champion = new Creatures(world, 1);
  champion.weights.floats.set(parseBrain(brain, sizes));
  const painter = new Painter(stage("The champion, running"), scene);
  const status = element("span", { className: "status" });
  let course = 0;
  let lingered = 0;

  const clock = new Clock(painter.canvas, fps, (steps) => {
    if (champion.ending(0)) lingered += steps / clock.speed;
    if (lingered > 1.5 * fps) restart();
    champion.advance(steps);
    painter.paint(champion.pictures().row(0));
    status.textContent = `${champion.headlines()[0].toFixed(1)} ${headline[1]}`;
  });
  function restart(): void {
    lingered = 0;
    champion.begin(course);
    clock.repaint();
  }
  restart();
  const courses = courseField(course, (chosen) => {
    course = chosen;
    restart();
  });
  root.append(
    painter.canvas,
    row(...clock.controls(), courses, button("Restart", restart), status),
    settingsPanel(settings, (index, value) => {
      world.parameters.floats[index] = value;
    }),
  );
});
