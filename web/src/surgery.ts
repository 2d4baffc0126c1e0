/** A reader's changes to the brains in a figure: senses switched off, and a brain of their own. */
import { parseBrain } from "./brain";
import { row, toggle, words } from "./controls";
import { element } from "./dom";
import type { Creatures } from "./world";

export class Surgery {
  private readonly whole: Float32Array;
  private readonly numb = new Set<number>();
  private readonly message = element("span", { role: "status" });

  /** A dropped brain replaces that of creature `patient`. `changed` hears whether one did. */
  constructor(
    private readonly creatures: Creatures,
    private readonly changed: (transplanted: boolean) => void,
    private readonly patient = 0,
  ) {
    this.whole = creatures.weights.floats.slice();
  }

  /** New brains for everyone. The senses that are off stay off. */
  load(weights: Float32Array, offset = 0): void {
    this.whole.set(weights, offset);
    const { sizes } = this.creatures.world.config;
    const { floats, columns } = this.creatures.weights;
    floats.set(this.whole);
    for (let start = 0; start < floats.length; start += columns) {
      for (let neuron = 0; neuron < sizes[1]; neuron++) {
        for (const sense of this.numb) floats[start + neuron * (sizes[0] + 1) + sense] = 0;
      }
    }
  }

  /** The controls. A file dropped anywhere on `root` is taken too. */
  panel(root: HTMLElement): HTMLElement {
    const switches = this.creatures.world.config.senses.map((name, sense) =>
      toggle(`${words(name)} input`, true, (on) => {
        this.numb[on ? "delete" : "add"](sense);
        this.load(this.whole);
        this.changed(false);
      }),
    );
    const picker = element("input", { type: "file", accept: ".json" });
    picker.onchange = () => this.transplant(picker.files?.[0]);
    const summary = element("summary", {}, "Switch senses off, or drop a brain file here");
    const file = row(element("label", {}, "Brain file", picker), this.message);
    const panel = element("details", {}, summary, row(...switches), file);
    root.ondragover = (event) => event.preventDefault();
    root.ondrop = (event) => {
      event.preventDefault();
      panel.open = true;
      this.transplant(event.dataTransfer?.files[0]);
    };
    return panel;
  }

  private async transplant(file: File | undefined): Promise<void> {
    if (!file) return;
    try {
      const brain = parseBrain(await file.text(), this.creatures.world.config.sizes);
      this.load(brain, this.patient * brain.length);
      this.message.textContent = `Now running ${file.name}.`;
      this.changed(true);
    } catch (error) {
      this.message.textContent = `${file.name} was not loaded. ${(error as Error).message}`;
    }
  }
}
