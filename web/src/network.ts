/** Runs a model that Python exported. It holds nothing of any model. */
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { fetchBytes } from "./fetch";

/** Written by `Learned.network` in site/learned.py. */
export interface NetworkConfig {
  model: string;
  runtime: string;
}

export type Arrays = Record<string, Float32Array>;

export class Network {
  private readonly shapes = new Map<string, number[]>();
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(private readonly session: InferenceSession) {
    for (const input of session.inputMetadata) {
      if (input.isTensor) this.shapes.set(input.name, input.shape.map(Number));
    }
  }

  static async load(config: NetworkConfig): Promise<Network> {
    env.wasm.numThreads = 1; // threads need headers that a static host cannot set
    env.wasm.wasmPaths = { wasm: new URL(config.runtime, location.href).href };
    return new Network(await InferenceSession.create(await fetchBytes(config.model)));
  }

  /** How many numbers an input holds. */
  size(input: string): number {
    return (this.shapes.get(input) ?? []).reduce((total, length) => total * length, 1);
  }

  /** Every input and output is flat float32. An input that is left out is all zeros. */
  async run(inputs: Arrays): Promise<Arrays> {
    const feeds = [...this.shapes].map(([name, shape]) => {
      return [name, new Tensor(inputs[name] ?? new Float32Array(this.size(name)), shape)];
    });
    // A session takes one call at a time.
    const running = this.queue.then(() => this.session.run(Object.fromEntries(feeds)));
    this.queue = running.catch(() => {});
    const outputs = Object.entries(await running);
    return Object.fromEntries(outputs.map(([name, { data }]) => [name, data as Float32Array]));
  }
}
