/** A compiled swarm, and the flocks in it. The layout is in worlds/swarm/programs.py. */
import type { Setting } from "../controls";
import { Block, type Heap, loadPrograms, type ProgramConfig, type Programs } from "../kernel";
import type { Scene } from "../painter";

type ProgramName = "begin" | "feel" | "advance" | "steer" | "measure" | "picture";
export type Pair = [x: number, y: number];
const STATE = 4; // x, y, vx, vy

/** Written by `live_sky` in site/flock/live.py. */
export interface SkyConfig {
  programs: Record<ProgramName, ProgramConfig>;
  settings: Setting[];
  rules: { name: string; colour: string }[];
  scene: Scene;
  birds: number;
  size: number;
  tick: number;
  fps: number;
}

export class Sky {
  private constructor(
    readonly config: SkyConfig,
    readonly heap: Heap,
    readonly programs: Programs<ProgramName>,
    readonly parameters: Block,
  ) {}

  static async load(config: SkyConfig): Promise<Sky> {
    return new Sky(config, ...(await loadPrograms(config)));
  }

  /** Gives one flock of each size that is asked for, since the heap frees nothing. */
  flocks(): (count: number) => Flock {
    const made: Flock[] = [];
    return (count) => (made[count] ??= new Flock(this, count));
  }
}

export class Flock {
  /** One row for each bird. */
  readonly birds: Block;
  readonly advance: (ticks?: number) => void;
  /** Works the pushes out again, after a setting has changed. */
  readonly feel: () => void;
  readonly pictures: () => Block;
  private readonly course: Block;
  private readonly guesses: Block;
  private readonly figures: Block;
  private readonly run: Record<"begin" | "steer" | "measure", () => void>;

  constructor(
    readonly sky: Sky,
    readonly count: number,
  ) {
    const { heap, programs, parameters, config } = sky;
    this.birds = heap.block(count, STATE + 2 * config.rules.length);
    const row = new Block(heap, this.birds.address, 1, count * this.birds.columns);
    this.course = heap.block(1, 1);
    this.guesses = heap.block(1, 2 * count);
    this.figures = heap.block(1, 3);
    this.advance = programs.advance.bind(row, parameters);
    this.feel = programs.feel.bind(row, parameters);
    this.run = {
      begin: programs.begin.bind(row, parameters, this.course),
      steer: programs.steer.bind(row, parameters, this.guesses),
      measure: programs.measure.bind(this.figures, parameters, row),
    };
    const pictures = heap.block(count, config.scene.strokes.at(-1)?.stop ?? 4);
    const draw = programs.picture.bind(pictures, parameters, this.birds);
    this.pictures = () => {
      draw();
      return pictures;
    };
  }

  begin(course: number): void {
    this.course.words[0] = course;
    this.run.begin();
  }

  /** One tick by a model's guesses, and not by the rules. */
  steer(guesses: Float32Array): void {
    this.guesses.floats.set(guesses);
    this.run.steer();
  }

  formation(): { heading: number; speed: number; spacing: number } {
    this.run.measure();
    const [heading, speed, spacing] = this.figures.floats;
    return { heading, speed, spacing };
  }

  /** What a model is given. */
  states(): Float32Array {
    const states = new Float32Array(STATE * this.count);
    for (let bird = 0; bird < this.count; bird++) {
      states.set(this.birds.row(bird).subarray(0, STATE), STATE * bird);
    }
    return states;
  }

  /** What a model should answer: the rules' next change of velocity. The birds stay put. */
  changes(): Float32Array {
    const [kept, before] = [this.birds.floats.slice(), this.states()];
    this.advance();
    const changes = this.states().map((value, i) => (value - before[i]) / this.sky.config.tick);
    this.birds.floats.set(kept);
    return changes.filter((_, i) => i % STATE >= 2);
  }

  position(bird: number): Pair {
    return pair(this.birds.row(bird), 0);
  }

  push(bird: number, rule: number): Pair {
    return pair(this.birds.row(bird), STATE / 2 + rule);
  }
}

export function pair(numbers: Float32Array, index: number): Pair {
  return [numbers[2 * index], numbers[2 * index + 1]];
}
