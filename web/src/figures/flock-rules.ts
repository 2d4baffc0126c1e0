/** The simulator, with a switch and a strength for each rule. */
import { Clock } from "../clock";
import { row } from "../controls";
import { defineFigure, element } from "../dom";
import { Flight } from "../flock/flight";
import { Panel } from "../flock/panel";
import { Sky, type SkyConfig } from "../flock/sky";

defineFigure<{ sky: SkyConfig }>("flock-rules", async (root, config) => {
  const sky = await Sky.load(config.sky);
  const flocks = sky.flocks();
  const flight = new Flight(sky, () => clock.repaint());
  const panel = new Panel("The simulator", config.sky, flight.follow);
  const clock = new Clock(panel.canvas, config.sky.fps, (ticks) => {
    const flock = flocks(flight.count);
    if (flight.takeOff()) flock.begin(flight.course);
    flock.feel();
    flock.advance(ticks);
    panel.paint(flock, flight.followed);
  });
  const { switches, sliders } = flight.settings();
  const controls = [switches, row(...clock.controls(), ...flight.controls()), sliders];
  root.append(element("div", { className: "beside" }, panel.root, element("div", {}, ...controls)));
});
