/** The simulator and the trained model, side by side from one start. */
import { Clock } from "../clock";
import { choice, row, toggle } from "../controls";
import { defineFigure, element } from "../dom";
import { Flight } from "../flock/flight";
import { Notes } from "../flock/notes";
import { GUESS, INK, Panel } from "../flock/panel";
import { pair, Sky, type SkyConfig } from "../flock/sky";
import { type Arrays, Network, type NetworkConfig } from "../network";

interface Config {
  sky: SkyConfig;
  network: NetworkConfig;
  rounds: number;
  heads: number;
  width: number;
}

defineFigure<Config>("flock-twins", async (root, config) => {
  const [sky, network] = await Promise.all([Sky.load(config.sky), Network.load(config.network)]);
  const [ruledFlocks, flownFlocks] = [sky.flocks(), sky.flocks()];
  const flight = new Flight(sky, () => clock.repaint());
  const [left, right] = ["The simulator", "The model"].map((title) => {
    return new Panel(title, config.sky, flight.follow);
  });
  const notes = new Notes(config.rounds, config.heads, config.width);
  const status = element("span", { className: "status" });
  let showRings = true;
  let age = 0;
  let thoughts: Arrays; // the model's outputs for its own flock as it now is

  const clock = new Clock(root, config.sky.fps, async (ticks) => {
    // The reader may choose again while the model runs, so this frame keeps its own copies.
    const [ruled, flown] = [ruledFlocks(flight.count), flownFlocks(flight.count)];
    const { followed } = flight;
    if (flight.takeOff()) {
      age = 0;
      for (const flock of [ruled, flown]) flock.begin(flight.course);
      thoughts = await network.run({ birds: flown.states() });
    }
    for (const flock of [ruled, flown]) flock.feel();
    ruled.advance(ticks);
    for (let tick = 0; tick < ticks; tick++, age++) {
      flown.steer(thoughts.change);
      thoughts = await network.run({ birds: flown.states() });
    }
    const guesses = showRings && (await network.run({ birds: ruled.states() })).change;
    left.paint(ruled, followed);
    right.paint(flown, followed);
    notes.paint(flown, followed, thoughts);
    status.textContent = `tick ${age.toLocaleString("en")}`;
    root.dataset.tick = String(age);
    if (!guesses) return;
    const changes = ruled.changes();
    for (let bird = 0; bird < ruled.count; bird++) {
      left.pin(ruled.position(bird), pair(changes, bird), INK);
      left.ring(ruled.position(bird), pair(guesses, bird), GUESS);
    }
  });

  const rings = toggle("guess rings", showRings, (on) => {
    showRings = on;
    clock.repaint();
  });
  const heads = Array.from({ length: config.heads }, (_, head): [string, number | null] => {
    return [`head ${head + 1}`, head];
  });
  const attention = choice("Attention of", [["all heads", null], ...heads], null, (head) => {
    notes.head = head;
    clock.repaint();
  });
  const { switches } = flight.settings();
  switches.append(rings, status);
  root.append(
    element("div", { className: "skies" }, left.root, right.root),
    switches,
    row(...clock.controls([0.25, 1, 4]), ...flight.controls()),
    notes.root,
    row(attention),
  );
});
