/** Calls the programs that Python compiled. The convention is in kernel/driver.py. */
import { fetchBytes } from "./fetch";

const PAGE = 65536;

export interface ProgramConfig {
  url: string;
  scratch: number;
}

/** The memory that a figure's programs share. Nothing is freed, so allocate once and reuse. */
export class Heap {
  readonly memory = new WebAssembly.Memory({ initial: 1 });
  private top = 16;

  block(rows: number, columns: number): Block {
    const block = new Block(this, this.top, rows, columns);
    this.top += 4 * rows * columns;
    const missing = this.top - this.memory.buffer.byteLength;
    if (missing > 0) this.memory.grow(Math.ceil(missing / PAGE));
    return block;
  }
}

/** Rows of 32-bit words. A shared table is one row. Views go stale when the heap grows. */
export class Block {
  constructor(
    private readonly heap: Heap,
    readonly address: number,
    readonly rows: number,
    readonly columns: number,
  ) {}

  get floats(): Float32Array {
    return new Float32Array(this.heap.memory.buffer, this.address, this.rows * this.columns);
  }

  get words(): Uint32Array {
    return new Uint32Array(this.heap.memory.buffer, this.address, this.rows * this.columns);
  }

  row(index: number): Float32Array {
    return this.floats.subarray(index * this.columns, (index + 1) * this.columns);
  }
}

export type Programs<Name extends string> = Record<Name, Program>;

/** A world's programs on one heap, with its live settings. */
export async function loadPrograms<Name extends string>(config: {
  programs: Record<Name, ProgramConfig>;
  settings: { value: number | boolean }[];
}): Promise<[Heap, Programs<Name>, Block]> {
  const heap = new Heap();
  const loading = Object.entries<ProgramConfig>(config.programs).map(async ([name, program]) => {
    return [name, await Program.load(program, heap)];
  });
  const parameters = heap.block(1, config.settings.length);
  parameters.floats.set(config.settings.map((setting) => Number(setting.value)));
  return [heap, Object.fromEntries(await Promise.all(loading)), parameters];
}

export class Program {
  private constructor(
    private readonly heap: Heap,
    private readonly entry: (...words: number[]) => void,
    private readonly scratch: Block,
  ) {}

  static async load(config: ProgramConfig, heap: Heap): Promise<Program> {
    const imports = { env: { __linear_memory: heap.memory } };
    const { instance } = await WebAssembly.instantiate(await fetchBytes(config.url), imports);
    return new Program(heap, instance.exports.run as () => void, heap.block(1, config.scratch));
  }

  /** A function that runs steps on these blocks: one lane for each row of the first. */
  bind(...blocks: Block[]): (steps?: number) => void {
    const cursor = this.heap.block(1, 1);
    const rest = blocks.flatMap(({ address, rows, columns }) => {
      return [address, rows, columns, this.heap.block(1, columns).address];
    });
    return (steps = 1) => {
      cursor.words[0] = 0;
      this.entry(cursor.address, blocks[0].rows, steps, this.scratch.address, ...rest);
    };
  }
}
