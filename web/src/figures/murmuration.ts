/** The large flock, and a falcon where the reader clicks. The rules are worlds/murmuration.py's. */
import { Clock } from "../clock";
import { button, row } from "../controls";
import { defineFigure, element } from "../dom";
import { Dusk, type Frame } from "../flock/dusk";
import { Neighbours } from "../flock/neighbours";
import { Heap, Program, type ProgramConfig } from "../kernel";

interface Config {
  programs: [begin: ProgramConfig, advance: ProgramConfig, hunt: ProgramConfig];
  birds: number;
  columns: number;
  neighbours: number;
  fps: number;
  frame: Frame;
  /** The prey's x and y, the ticks since the click, the falcon's x, y, vx and vy, and the time. */
  scene: number[];
}

defineFigure<Config>("murmuration", async (root, config) => {
  const heap = new Heap();
  const programs = await Promise.all(config.programs.map((each) => Program.load(each, heap)));
  const birds = heap.block(config.birds, config.columns);
  const before = heap.block(1, config.birds * config.columns);
  const numbers = heap.block(config.birds, 1);
  const nearest = heap.block(config.birds, config.neighbours);
  const scene = heap.block(1, config.scene.length);
  const begin = programs[0].bind(birds, numbers);
  const advance = programs[1].bind(birds, scene, before, nearest);
  const hunt = programs[2].bind(scene);
  scene.floats.set(config.scene);
  numbers.words.set([...numbers.words.keys()]);
  begin();

  const ariaLabel = `${config.birds.toLocaleString("en")} starlings, wheeling at dusk`;
  const canvas = element("canvas", { role: "img", ariaLabel });
  const dusk = new Dusk(canvas, config.frame);
  const neighbours = new Neighbours(config.birds, config.neighbours);
  const clock = new Clock(canvas, config.fps, (ticks) => {
    // A slow machine gets a slower flock, and a page that still answers.
    if (ticks) {
      neighbours.find(birds.floats, nearest.words);
      before.floats.set(birds.floats);
      hunt();
      advance();
      root.dataset.tick = String(scene.floats.at(-1));
    }
    if (ticks || !clock.playing) dusk.paint(birds.floats, birds.columns, scene.floats.subarray(3));
  });
  function stoop([x, y]: Iterable<number>): void {
    scene.floats.set([x, y, 0]);
    clock.play(true);
  }
  canvas.onclick = (event) => stoop(dusk.place(event));
  const falcon = button("Send the falcon", () => stoop(birds.row(0)));
  root.append(element("div", { className: "dusk" }, canvas, row(...clock.controls([]), falcon)));
});
