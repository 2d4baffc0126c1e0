/** The controls that figures share. Each is a native input with a label. */
import { element } from "./dom";

/** A live setting of a world, from `settings` in site/live.py. */
export interface Setting {
  name: string;
  value: number | boolean;
  low: number;
  high: number;
  about: string;
}

export function row(...children: (Node | string)[]): HTMLElement {
  return element("div", { className: "controls" }, ...children);
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", onclick }, label);
}

export function toggle(label: string, checked: boolean, set: (on: boolean) => void): HTMLElement {
  const input = element("input", { type: "checkbox", checked, oninput: () => set(input.checked) });
  return element("label", {}, input, label);
}

export function choice<T>(
  label: string,
  options: [text: string, value: T][],
  chosen: T,
  set: (value: T) => void,
): HTMLElement {
  const items = options.map(([text, value]) =>
    element("option", { selected: value === chosen }, text),
  );
  const select = element(
    "select",
    { oninput: () => set(options[select.selectedIndex][1]) },
    ...items,
  );
  return element("label", {}, label, select);
}

export function slider(
  label: string,
  range: { low: number; high: number; value: number; step?: number },
  set: (value: number) => void,
  show = (value: number) => String(Number(value.toPrecision(3))),
): HTMLElement {
  const shown = element("span", { className: "value", ariaHidden: "true" }, show(range.value));
  const input = element("input", {
    type: "range",
    min: String(range.low),
    max: String(range.high),
    step: String(range.step ?? "any"),
    value: String(range.value),
    ariaValueText: show(range.value),
    oninput: () => {
      shown.textContent = input.ariaValueText = show(input.valueAsNumber);
      set(input.valueAsNumber);
    },
  });
  return element("label", { className: "slider" }, element("span", {}, label), input, shown);
}

export function courseField(course: number, set: (course: number) => void): HTMLElement {
  const input = element("input", {
    type: "number",
    min: "0",
    max: String(2 ** 32 - 1),
    value: String(course),
    required: true,
    oninput: () => input.checkValidity() && set(input.valueAsNumber),
  });
  return element("label", {}, "Course", input);
}

/** A slider or a switch for each live setting. */
export function settingsPanel(
  settings: Setting[],
  set: (index: number, value: number) => void,
): HTMLElement {
  const controls = settings.map(({ name, value, low, high, about }, index) => {
    const label = words(name);
    const control =
      typeof value === "boolean"
        ? toggle(label, value, (on) => set(index, Number(on)))
        : slider(label, { low, high, value }, (moved) => set(index, moved));
    return Object.assign(control, { title: about });
  });
  return element("div", { className: "controls settings" }, ...controls);
}

export function words(name: string): string {
  return name.replaceAll("_", " ");
}
