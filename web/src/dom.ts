import { keepInAddress, offerEmbedding } from "./address";

/** An element with properties and children. Strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function stage(description: string): HTMLCanvasElement {
  return element("canvas", { className: "stage", role: "img", ariaLabel: description });
}

/** Defines `<critter-NAME>`, which `Widget` in site/page.py writes. */
export function defineFigure<Config>(
  name: string,
  build: (root: HTMLElement, config: Config) => Promise<void>,
): void {
  class Figure extends HTMLElement {
    async connectedCallback(): Promise<void> {
      if (this.dataset.state) return;
      this.dataset.state = "loading";
      try {
        await build(this, JSON.parse(this.dataset.config ?? "{}"));
        const figure = this.closest("figure") ?? this;
        keepInAddress(figure);
        offerEmbedding(figure);
        this.dataset.state = "ready";
      } catch (error) {
        this.dataset.state = "failed";
        this.append(element("p", { className: "notice" }, `This figure failed. ${error}`));
        throw error;
      }
    }
  }
  if (!customElements.get(`critter-${name}`)) customElements.define(`critter-${name}`, Figure);
}
