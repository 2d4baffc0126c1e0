/** Paces a figure in real time, whatever the screen's rate, and rests it while off screen. */
import { button, choice } from "./controls";

const LONGEST_FRAME = 0.1; // s: after a stall, skip ahead and do not rush

export class Clock {
  speed = 1;
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  private readonly playButton = button("", () => this.play(!this.playing));
  private visible = false;
  private scheduled = false;
  private last = 0;
  private owed = 0;

  /** `tick` takes the steps that are due, which may be none, and then paints. */
  constructor(
    target: Element,
    private readonly fps: number,
    private readonly tick: (steps: number) => void | Promise<void>,
  ) {
    this.play(this.playing);
    new ResizeObserver(() => this.repaint()).observe(target);
    new IntersectionObserver((entries) => {
      this.visible = entries[entries.length - 1].isIntersecting;
      this.repaint();
    }).observe(target);
  }

  play(playing: boolean): void {
    this.playing = playing;
    this.playButton.textContent = playing ? "Pause" : "Play";
    this.repaint();
  }

  controls(speeds = [0.25, 1, 4, 16]): HTMLElement[] {
    const options = speeds.map((speed): [string, number] => [`${speed}×`, speed]);
    const pace = choice("Speed", options, this.speed, (speed) => {
      this.speed = speed;
    });
    return speeds.length ? [this.playButton, pace] : [this.playButton];
  }

  /** Asks for a frame, even while paused. */
  repaint(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    requestAnimationFrame((now) => this.frame(now / 1000));
  }

  private async frame(now: number): Promise<void> {
    const running = this.playing && this.visible;
    if (running && this.last) {
      this.owed += Math.min(now - this.last, LONGEST_FRAME) * this.fps * this.speed;
    }
    this.last = running ? now : 0;
    const steps = Math.round(this.owed);
    this.owed -= steps;
    await this.tick(steps);
    this.scheduled = false;
    if (this.playing && this.visible) this.repaint();
  }
}
