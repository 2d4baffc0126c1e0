/** One course, watched: the picture, a progress bar, and the controls that go with them. */
import { Clock } from "./clock";
import { button, courseField, row, settingsPanel, toggle, words } from "./controls";
import { element, stage } from "./dom";
import { overlaysOf, Painter } from "./painter";
import type { World } from "./world";

const LINGER = 2; // s on the last frame, before the course starts again

export interface Scenario {
  description: string;
  begin(course: number): void;
  /** Takes the steps and paints. Gives what to say, how far in it is, and whether it is over. */
  tick(steps: number, painter: Painter): { status: string; step: number; over: boolean };
  /** A person's game waits for them. Anything else starts again by itself. */
  waits?: boolean;
}

export class Course {
  readonly painter: Painter;
  readonly clock: Clock;
  private readonly status = element("span", { className: "status" });
  private readonly progress = element("progress", { ariaLabel: "Progress along the course" });
  private course = 0;
  private lingered = 0;

  constructor(
    private readonly world: World,
    private readonly scenario: Scenario,
  ) {
    const { scene, fps, steps } = world.config;
    this.painter = new Painter(stage(scenario.description), scene);
    this.progress.max = steps;
    this.clock = new Clock(this.painter.canvas, fps, (due) => this.tick(due));
    this.restart();
  }

  restart(): void {
    this.lingered = 0;
    this.scenario.begin(this.course);
    if (this.scenario.waits) this.clock.play(false);
    this.clock.repaint();
  }

  refresh(fromTheStart: boolean): void {
    if (fromTheStart) this.restart();
    else this.clock.repaint();
  }

  picture(): HTMLElement {
    return element("div", { className: "course" }, this.painter.canvas, this.progress);
  }

  controls(speeds?: number[]): HTMLElement {
    const courses = courseField(this.course, (course) => {
      this.course = course;
      this.restart();
    });
    const restart = button("Restart", () => this.restart());
    return row(...this.clock.controls(speeds), restart, courses, ...this.overlays(), this.status);
  }

  settings(): HTMLElement {
    return settingsPanel(this.world.config.settings, (index, value) => {
      this.world.parameters.floats[index] = value;
      this.clock.repaint();
    });
  }

  private overlays(): HTMLElement[] {
    return overlaysOf(this.world.config.scene).map((layer) =>
      toggle(words(layer), false, (on) => {
        this.painter.overlays[on ? "add" : "delete"](layer);
        this.clock.repaint();
      }),
    );
  }

  private tick(steps: number): void {
    const { status, step, over } = this.scenario.tick(steps, this.painter);
    this.status.textContent = status;
    this.progress.value = step;
    if (!over || this.scenario.waits) return;
    this.lingered += steps / this.clock.speed / this.world.config.fps;
    if (this.lingered > LINGER) this.restart();
  }
}
