/** Flies the simulator and asks the model, and compares both with what Python recorded. */
import { defineFigure, element } from "../dom";
import { fetchBytes } from "../fetch";
import { Flock, Sky, type SkyConfig } from "../flock/sky";
import { Network, type NetworkConfig } from "../network";

interface Config {
  sky: SkyConfig;
  network: NetworkConfig;
  stride: number; // the ticks between one recorded frame and the next
  frames: string;
  guesses: string;
  tolerance: number;
}

defineFigure<Config>("flock-parity", async (root, config) => {
  const [sky, network, frames, guesses] = await Promise.all([
    Sky.load(config.sky),
    Network.load(config.network),
    fetchBytes(config.frames).then((bytes) => new Uint32Array(bytes)),
    fetchBytes(config.guesses).then((bytes) => new Float32Array(bytes)),
  ]);
  const flock = new Flock(sky, config.sky.birds);
  const words = flock.birds.words.length;
  const count = frames.length / words;
  let [identical, furthest] = [true, 0];
  flock.begin(0);
  for (let frame = 0; frame < count; frame++) {
    identical &&= flock.birds.words.every((word, i) => word === frames[frame * words + i]);
    const { change } = await network.run({ birds: flock.states() });
    const errors = change.map((value, i) => Math.abs(value - guesses[frame * change.length + i]));
    furthest = Math.max(furthest, ...errors);
    flock.advance(config.stride);
  }
  const matches = identical && furthest <= config.tolerance;
  const verdict =
    `${matches ? "Match" : "Mismatch"}: over ${(count - 1) * config.stride} ticks the simulator ` +
    `${identical ? "is identical, bit for bit" : "leaves the recording"}, and the model's ` +
    `answers differ from PyTorch's by at most ${furthest.toExponential(0)}.`;
  root.append(element("p", { className: "verdict", role: "status" }, verdict));
  root.dataset.parity = matches ? "match" : "mismatch";
});
