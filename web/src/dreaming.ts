/** A dream, frame by frame. The model decodes and samples inside its graph, and no engine is here. */
import { Heap, Program, type ProgramConfig } from "./kernel";
import { type Arrays, Network, type NetworkConfig } from "./network";
import type { Scene } from "./painter";

type Formula = (inputs: ArrayLike<number>) => Float32Array;
type FormulaConfig = ProgramConfig & { inputs: number };

/** Written by `live_dream` in site/dream/live.py. */
export interface DreamConfig {
  network: NetworkConfig;
  programs: Record<"picture" | "press" | "collides", FormulaConfig> & {
    bot: FormulaConfig | null;
  };
  scene: Scene;
  slots: { name: string; first: number; size: number; random: boolean }[];
  middles: number[][];
  statuses: string[];
  deaths: number[];
  guard: boolean;
  starts: number[][];
  keys: Record<string, string>;
  taps: boolean;
  fps: number;
}

export class Dream {
  temperature = 0;
  age = 0;
  status = 0;
  /** The bin of each field. */
  frame: Float32Array = new Float32Array();
  /** The level of each action that led to it. */
  levels: Float32Array = new Float32Array();
  /** All that the model gave for this frame. */
  outputs: Arrays = {};
  private before: Float32Array = this.frame;

  private constructor(
    readonly config: DreamConfig,
    readonly network: Network,
    /** Bins as the numbers that a painter takes. */
    readonly picture: Formula,
    /** Which keys are held, as levels. */
    readonly press: Formula,
    private readonly collides: Formula,
    private readonly bot: Formula | null,
  ) {}

  static async load(config: DreamConfig): Promise<Dream> {
    const { programs, scene, slots, middles } = config;
    const actions = slots.length - middles.length - 1;
    const parts = await Promise.all([
      Network.load(config.network),
      formula(programs.picture, scene.strokes.at(-1)?.stop ?? 4),
      formula(programs.press, actions),
      formula(programs.collides, 1),
      programs.bot && formula(programs.bot, actions),
    ]);
    return new Dream(config, ...parts);
  }

  begin(course: number): void {
    this.frame = this.before = Float32Array.from(this.config.starts[course]);
    [this.age, this.status, this.outputs, this.levels] = [0, 0, {}, new Float32Array()];
  }

  /** What the world's bot would do, from the dreamed frames alone. */
  advice(): Float32Array | undefined {
    return this.bot?.([...this.frame, ...this.before]);
  }

  /** `more` replaces inputs of the graph, such as `steering`. */
  async step(levels: Float32Array, more: Arrays = {}): Promise<void> {
    const dice = () => Math.floor(Math.random() * 2 ** 24) / 2 ** 24; // below 1 in float32 too
    this.outputs = await this.network.run({
      frame: this.frame,
      levels,
      age: Float32Array.of(this.age),
      cache: this.outputs.next_cache,
      noise: Float32Array.from({ length: this.frame.length + 1 }, dice),
      temperature: Float32Array.of(this.temperature),
      ...more,
    });
    const { dreamed } = this.outputs;
    [this.before, this.frame, this.levels] = [this.frame, dreamed.slice(0, -1), levels];
    this.status = dreamed[dreamed.length - 1];
    this.age += 1;
    const { guard, deaths } = this.config;
    if (guard && deaths.includes(this.status)) this.status = 0;
    if (guard && this.collides(this.frame)[0]) this.status = deaths[0];
  }
}

async function formula(config: FormulaConfig, outputs: number): Promise<Formula> {
  const heap = new Heap();
  const [out, given] = [heap.block(1, outputs), heap.block(1, config.inputs)];
  const run = (await Program.load(config, heap)).bind(out, given);
  return (inputs) => {
    given.floats.set(inputs);
    run();
    return out.floats.slice();
  };
}
