/** Replays a dream that PyTorch recorded. The rows are from `recorded_dream` in step.py. */
import { defineFigure, element } from "../dom";
import { fetchBytes } from "../fetch";
import { type Arrays, Network, type NetworkConfig } from "../network";

interface Config {
  network: NetworkConfig;
  recording: string;
  frames: number;
}

const TOLERANCE = 1e-4;

defineFigure<Config>("dream-parity", async (root, config) => {
  const [network, bytes] = await Promise.all([
    Network.load(config.network),
    fetchBytes(config.recording),
  ]);
  const recording = new Float32Array(bytes);
  let [read, worst, wrongTokens] = [0, 0, 0];
  const take = (count: number) => {
    read += count;
    return recording.slice(read - count, read);
  };
  const times: number[] = [];
  let outputs: Arrays = {};
  for (let frame = 0; frame < config.frames; frame++) {
    const names = ["age", "frame", "levels", "noise"];
    const inputs = Object.fromEntries(names.map((name) => [name, take(network.size(name))]));
    const start = performance.now();
    outputs = await network.run({ ...inputs, cache: outputs.next_cache });
    times.push(performance.now() - start);
    const { dreamed, probabilities } = outputs;
    wrongTokens += take(dreamed.length).filter((token, slot) => token !== dreamed[slot]).length;
    const errors = take(probabilities.length).map((p, i) => Math.abs(p - probabilities[i]));
    worst = Math.max(worst, ...errors);
  }
  const matches = !wrongTokens && worst <= TOLERANCE;
  const typical = times.sort((a, b) => a - b)[times.length >> 1];
  const verdict =
    `${matches ? "Match" : "Mismatch"}: over ${config.frames} frames, ${wrongTokens} tokens ` +
    `differ, and no probability by more than ${worst.toExponential(1)}. ` +
    `A frame took ${typical.toFixed(1)} ms here.`;
  root.append(element("p", { className: "verdict", role: "status" }, verdict));
  root.dataset.milliseconds = String(typical);
  root.dataset.parity = matches ? "match" : "mismatch";
});
