/** Controls that a person holds down, by key, by button or by touching the picture. */
import { row, words } from "./controls";
import { element } from "./dom";

export class Keys {
  readonly buttons: HTMLElement;
  private readonly held: boolean[];
  private readonly tapped: boolean[];

  /** `keys` maps each control to its key. They are heard while the focus is within `root`. */
  constructor(
    root: HTMLElement,
    picture: HTMLElement,
    keys: Record<string, string>,
    private readonly pressed: () => void,
  ) {
    const controls = Object.entries(keys);
    this.held = controls.map(() => false);
    this.tapped = controls.map(() => false);
    const buttons = controls.map(([name, key], index) => {
      const label = element("kbd", {}, key.replace("Arrow", ""));
      return this.holdable(element("button", { type: "button" }, `${words(name)} `, label), index);
    });
    this.buttons = row(...buttons);
    this.holdable(picture, 0).tabIndex = 0;

    root.onkeydown = root.onkeyup = (event) => {
      const key = event.key === " " ? "space" : event.key.toLowerCase();
      const index = controls.findIndex((control) => control[1].toLowerCase() === key);
      const ours = [picture, ...buttons].includes(event.target as HTMLElement);
      if (index < 0 || !ours || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (!event.repeat) this.set(index, event.type === "keydown");
    };
    root.addEventListener("focusout", () => this.held.fill(false));
  }

  /** 1 for each control that is held, or was tapped too briefly for a step to see. */
  take(): number[] {
    const down = this.held.map((held, index) => Number(held || this.tapped[index]));
    this.tapped.fill(false);
    return down;
  }

  private holdable(target: HTMLElement, index: number): HTMLElement {
    target.classList.add("holdable");
    target.onpointerdown = (event) => {
      target.focus({ preventScroll: true });
      target.setPointerCapture(event.pointerId);
      this.set(index, true);
    };
    target.onpointerup = target.onpointercancel = () => this.set(index, false);
    return target;
  }

  private set(index: number, down: boolean): void {
    this.held[index] = down;
    if (!down) return;
    this.tapped[index] = true;
    this.pressed();
  }
}
