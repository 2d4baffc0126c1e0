/** The real game beside a dream. It takes the same actions, and nothing ends it. */
import { Heap, Program, type ProgramConfig } from "./kernel";

/** Written by `live_engine` in site/dream/live.py. */
export interface EngineConfig {
  begin: ProgramConfig;
  act: ProgramConfig;
  bins: ProgramConfig;
  columns: number;
  fields: number;
  actions: number;
  levels: number[];
}

export interface Engine {
  begin(course: number): void;
  step(levels: Float32Array): void;
  frame(): Float32Array;
}

export async function loadEngine(config: EngineConfig): Promise<Engine> {
  const heap = new Heap();
  const [episode, bins, actions, course, parameters] = [
    config.columns,
    config.fields,
    config.actions,
    1,
    0,
  ].map((columns) => heap.block(1, columns));
  const [begin, act, look] = await Promise.all([
    Program.load(config.begin, heap).then((it) => it.bind(episode, parameters, course)),
    Program.load(config.act, heap).then((it) => it.bind(episode, parameters, actions)),
    Program.load(config.bins, heap).then((it) => it.bind(bins, parameters, episode)),
  ]);
  return {
    begin(seed) {
      course.words[0] = seed;
      begin();
    },
    step(levels) {
      actions.floats.set(levels.map((level) => config.levels[level]));
      episode.words[0] = 0; // its luck is not the dream's, so its own deaths do not count
      act();
    },
    frame() {
      look();
      return bins.floats;
    },
  };
}
