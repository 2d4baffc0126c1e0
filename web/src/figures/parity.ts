/** Replays the champion at full speed, and compares each frame's state with training's. */
import { parseBrain } from "../brain";
import { defineFigure, element } from "../dom";
import { fetchBytes, fetchText } from "../fetch";
import { Creatures, World, type WorldConfig } from "../world";

interface Config {
  world: WorldConfig;
  brain: string;
  digests: string;
}

defineFigure<Config>("parity", async (root, config) => {
  const [world, brain, recording] = await Promise.all([
    World.load(config.world),
    fetchText(config.brain),
    fetchBytes(config.digests),
  ]);
  const champion = new Creatures(world, 1);
  champion.weights.floats.set(parseBrain(brain, config.world.sizes));
  champion.begin(0);
  const recorded = new Uint32Array(recording);
  const differs = recorded.findIndex((digest, frame) => {
    if (frame) champion.advance();
    return champion.digests().words[0] !== digest;
  });
  const matches = differs < 0 && champion.ending(0) !== null;
  const verdict = matches
    ? `Match: all ${(recorded.length - 1).toLocaleString("en")} steps are identical, bit for bit.`
    : `Mismatch: this replay leaves the recording at step ${champion.steps(0)}.`;
  root.append(element("p", { className: "verdict", role: "status" }, verdict));
  root.dataset.parity = matches ? "match" : "mismatch";
});
