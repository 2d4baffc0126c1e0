/** A compiled world, and the creatures in it. It holds no rule of any world. */
import { weightCount } from "./brain";
import type { Setting } from "./controls";
import { type Block, type Heap, loadPrograms, type ProgramConfig, type Programs } from "./kernel";
import type { Scene } from "./painter";

type ProgramName =
  "begin" | "advance" | "play" | "spots" | "picture" | "measures" | "digest" | "mind";

/** Written by `live_world` in site/live.py. */
export interface WorldConfig {
  programs: Record<ProgramName, ProgramConfig>;
  columns: number;
  settings: Setting[];
  scene: Scene;
  fps: number;
  steps: number;
  endings: string[];
  successes: string[];
  sizes: number[];
  senses: string[];
  spots: string[];
  actions: string[];
  measures: string[];
  headline: [measure: string, unit: string];
}

export class World {
  private constructor(
    readonly config: WorldConfig,
    readonly heap: Heap,
    readonly programs: Programs<ProgramName>,
    readonly parameters: Block,
  ) {}

  static async load(config: WorldConfig): Promise<World> {
    return new World(config, ...(await loadPrograms(config)));
  }
}

/** Creatures on one course, each with a brain of its own. */
export class Creatures {
  readonly weights: Block;
  readonly advance: (steps?: number) => void;
  readonly pictures: () => Block;
  readonly digests: () => Block;
  readonly minds: () => Block;
  readonly spots: () => Block;
  private readonly measures: () => Block;
  private readonly episodes: Block;
  private readonly course: Block;
  private readonly start: () => void;

  constructor(
    readonly world: World,
    readonly count: number,
  ) {
    const { heap, config, programs, parameters } = world;
    this.episodes = heap.block(count, config.columns);
    this.weights = heap.block(count, weightCount(config.sizes));
    this.course = heap.block(1, 1);
    this.start = programs.begin.bind(this.episodes, parameters, this.course);
    this.advance = programs.advance.bind(this.episodes, parameters, this.weights);
    this.pictures = this.reader("picture", config.scene.strokes.at(-1)?.stop ?? 4);
    this.measures = this.reader("measures", config.measures.length);
    this.spots = this.reader("spots", 2 * config.spots.length);
    this.digests = this.reader("digest", 1);
    const neurons = config.sizes.reduce((total, size) => total + size);
    this.minds = this.reader("mind", neurons, this.weights);
  }

  begin(course: number): void {
    this.course.words[0] = course;
    this.start();
  }

  /** A function that steps the creatures by the controls that are `held`, and not by their brains. */
  steeredBy(held: Block): (steps: number) => void {
    return this.world.programs.play.bind(this.episodes, this.world.parameters, held);
  }

  /** How a creature's episode ended, or null while it goes on. */
  ending(index: number): string | null {
    const code = this.episodes.words[index * this.episodes.columns];
    return code ? this.world.config.endings[code] : null;
  }

  steps(index: number): number {
    return this.episodes.words[index * this.episodes.columns + 1];
  }

  /** The world's headline measure, such as distance, for each creature. */
  headlines(): number[] {
    const { measures, headline } = this.world.config;
    const [column, block] = [measures.indexOf(headline[0]), this.measures()];
    return Array.from({ length: this.count }, (_, i) => block.row(i)[column] ?? this.steps(i));
  }

  /** Such as "fell at 3.1 s: 4.2 m", or only the headline while the episode goes on. */
  describe(index: number): string {
    const { fps, headline } = this.world.config;
    const value = this.headlines()[index];
    const reached = `${Number.isInteger(value) ? value : value.toFixed(1)} ${headline[1]}`;
    const ending = this.ending(index);
    if (!ending) return reached;
    const seconds = (this.steps(index) / fps).toFixed(1);
    return `${ending.replaceAll("_", " ")} at ${seconds} s: ${reached}`;
  }

  private reader(name: ProgramName, columns: number, ...more: Block[]): () => Block {
    const { heap, programs, parameters } = this.world;
    const out = heap.block(this.count, columns);
    const run = programs[name].bind(out, parameters, this.episodes, ...more);
    return () => {
      run();
      return out;
    };
  }
}
