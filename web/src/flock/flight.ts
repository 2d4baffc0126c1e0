/** What the reader has chosen of a flight, and the controls that choose it. */
import { button, row, settingsPanel, slider, words } from "../controls";
import { element } from "../dom";
import type { Sky } from "./sky";

const MOST_BIRDS = 100;

export class Flight {
  course = 0;
  followed = 0;
  count: number;
  private isNew = true;

  constructor(
    private readonly sky: Sky,
    private readonly repaint: () => void,
  ) {
    this.count = sky.config.birds;
  }

  /** True once after each change that needs a new start. */
  takeOff(): boolean {
    const wasNew = this.isNew;
    this.isNew = false;
    return wasNew;
  }

  restart(): void {
    this.isNew = true;
    this.repaint();
  }

  readonly follow = (bird: number): void => {
    this.followed = bird % this.count;
    this.repaint();
  };

  controls(): HTMLElement[] {
    const range = { low: 2, high: Math.max(MOST_BIRDS, this.count), value: this.count, step: 1 };
    return [
      button("New start", () => {
        this.course++;
        this.restart();
      }),
      button("Next bird", () => this.follow(this.followed + 1)),
      slider("Birds", range, (count) => {
        this.count = count;
        this.followed %= count;
        this.restart();
      }),
    ];
  }

  /** The world's switches, each rule's in the colour of its arrow, and then its sliders. */
  settings(): { switches: HTMLElement; sliders: HTMLElement } {
    const { config, parameters } = this.sky;
    const sliders = settingsPanel(config.settings, (index, value) => {
      parameters.floats[index] = value;
      this.repaint();
    });
    const switches = row(...sliders.querySelectorAll("label:not(.slider)"));
    for (const { name, colour } of config.rules) {
      const own = [...switches.children].find((label) => label.textContent === words(name));
      const swatch = element("span", { className: "swatch" });
      swatch.style.background = colour;
      (own ?? switches.appendChild(element("label", {}, words(name)))).append(swatch);
    }
    return { switches, sliders };
  }
}
