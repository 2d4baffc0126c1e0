/** The latest frames of a dream as the model has them: a token in each slot. */
import { words } from "./controls";
import { element } from "./dom";
import type { Dream } from "./dreaming";

const FRAMES_SHOWN = 7;

export class Tokens {
  readonly root: HTMLElement;
  private readonly body = element("tbody");
  private readonly meter = element("meter", { min: 0, max: 1, high: 0.5, optimum: 0 });
  private readonly chance = element("b");

  constructor(private readonly dream: Dream) {
    const names = ["frame", ...dream.config.slots.map((slot) => words(slot.name))];
    const head = element("tr", {}, ...names.map((name) => element("th", { scope: "col" }, name)));
    const table = element("table", {}, element("thead", {}, head), this.body);
    const title = element("span", {}, "The model's probability of death ", this.chance);
    this.root = element(
      "div",
      { className: "tokens" },
      element("label", {}, title, this.meter),
      element("div", { className: "rows", tabIndex: 0, role: "group", ariaLabel: "Tokens" }, table),
    );
  }

  /** Adds the dream's frame. The action that led to it goes beside the frame before. */
  show(): void {
    const { age, frame, status, levels, outputs, config } = this.dream;
    const fields = frame.length;
    const cell = (slot: number, value: number, meaning: string | number) => {
      const token = element("small", {}, `#${config.slots[slot].first + value}`);
      return element("td", {}, `${meaning} `, token);
    };
    const blank = (columns: number) => element("td", { colSpan: columns }, "\u00a0");
    if (!age) {
      const empty = () => element("tr", {}, blank(config.slots.length + 1));
      this.body.replaceChildren(...Array.from({ length: FRAMES_SHOWN }, empty));
    } else {
      const taken = [...levels].map((level, index) => cell(fields + 1 + index, level, level));
      this.body.firstElementChild?.lastElementChild?.replaceWith(...taken);
    }
    const seen = [...frame].map((bin, slot) => {
      return cell(slot, bin, Number(config.middles[slot][bin].toPrecision(4)));
    });
    const row = element(
      "tr",
      { className: status ? "ended" : "" },
      element("td", {}, String(age)),
      ...seen,
      cell(fields, status, words(config.statuses[status])),
      blank(config.slots.length - fields - 1),
    );
    this.body.prepend(row);
    this.body.lastElementChild?.remove();
    this.meter.value = outputs.death?.[0] ?? 0;
    this.chance.textContent = `${(100 * this.meter.value).toFixed(1)}%`;
  }
}
