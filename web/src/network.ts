/** Runs a model that Python exported. It holds nothing of any model. */
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { fetchBytes } from "./fetch";

/** Written by `Learned.network` in site/learned.py. */
export interface NetworkConfig {
  model: string;
  runtime: string;
}

export type Arrays = Record<string, Float32Array>;

const ANY = -1; // an axis that is as long as the array implies

export class Network {
  private readonly shapes = new Map<string, number[]>();
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(private readonly session: InferenceSession) {
    for (const input of session.inputMetadata) {
      const shape = input.isTensor ? input.shape : [];
      this.shapes.set(
        input.name,
        shape.map((length) => (typeof length === "number" ? length : ANY)),
      );
    }
  }

  static async load(config: NetworkConfig): Promise<Network> {
    env.wasm.numThreads = 1; // threads need headers that a static host cannot set
    env.wasm.wasmPaths = { wasm: new URL(config.runtime, location.href).href };
    return new Network(await InferenceSession.create(await fetchBytes(config.model)));
  }

  /** How many numbers an input holds, or one row of it if it has any number of rows. */
  size(input: string): number {
    return Math.abs((this.shapes.get(input) ?? []).reduce((total, length) => total * length, 1));
  }

  /** Every input and output is flat float32. An input that is left out is all zeros. */
  async run(inputs: Arrays): Promise<Arrays> {
    const feeds = [...this.shapes].map(([name, shape]) => {
      const data = inputs[name] ?? new Float32Array(this.size(name));
      const lengths = shape.map((length) =>
        length === ANY ? data.length / this.size(name) : length,
      );
      return [name, new Tensor(data, lengths)];
    });
    // A session takes one call at a time.
    const running = this.queue.then(() => this.session.run(Object.fromEntries(feeds)));
    this.queue = running.catch(() => {});
    const outputs = Object.entries(await running);
    return Object.fromEntries(outputs.map(([name, { data }]) => [name, data as Float32Array]));
  }
}
