/** Makes the interventions that PyTorch made, and compares. The calls are from probing/subject.py. */
import { defineFigure, element } from "../dom";
import { fetchText } from "../fetch";
import { type Arrays, Network, type NetworkConfig } from "../network";

type Call = Record<"inputs" | "outputs", Record<string, number[]>>;

interface Config {
  network: NetworkConfig;
  calls: string;
  carried: Record<string, string>; // inputs that take an output of the call before
  tolerance: number;
}

defineFigure<Config>("inside-check", async (root, config) => {
  const [network, calls] = await Promise.all([
    Network.load(config.network),
    fetchText(config.calls).then((text): Call[] => JSON.parse(text)),
  ]);
  const errors: number[] = [];
  let outputs: Arrays = {};
  for (const call of calls) {
    const inputs: Arrays = {};
    for (const [name, values] of Object.entries(call.inputs))
      inputs[name] = new Float32Array(values);
    for (const [name, source] of Object.entries(config.carried)) inputs[name] = outputs[source];
    outputs = await network.run(inputs);
    for (const [name, wanted] of Object.entries(call.outputs)) {
      errors.push(...wanted.map((value, i) => Math.abs(value - outputs[name][i])));
    }
  }
  const worst = errors.reduce((most, error) => Math.max(most, error));
  const matches = worst <= config.tolerance;
  const verdict =
    `${matches ? "Match" : "Mismatch"}: of ${errors.length.toLocaleString("en")} numbers that ` +
    `the changed model gave, none differs by more than ${worst.toExponential(0)}.`;
  root.append(element("p", { className: "verdict", role: "status" }, verdict));
  root.dataset.interventions = matches ? "match" : "mismatch";
});
