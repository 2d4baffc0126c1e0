/** Labelled bars for shares. A bar stops at 0% and 100%, but its figure does not. */
import { element } from "../dom";

export class Bars {
  readonly root = element("div", { className: "bars" });
  private readonly rows: { fill: HTMLElement; figure: HTMLElement }[];

  constructor(
    bars: { name: string; colour: string; faint?: boolean }[],
    private readonly show = (share: number) => `${Math.round(100 * share) || 0}%`,
  ) {
    this.rows = bars.map(({ name, colour, faint }) => {
      const [fill, figure] = [element("i"), element("b")];
      Object.assign(fill.style, { background: colour, opacity: faint ? "0.45" : "1" });
      const track = element("span", { className: "track" }, fill);
      this.root.append(element("span", {}, name.replaceAll("_", " ")), track, figure);
      return { fill, figure };
    });
  }

  set(shares: (number | null)[]): void {
    this.rows.forEach(({ fill, figure }, row) => {
      const share = shares[row];
      fill.style.width = `${100 * Math.min(1, Math.max(0, share ?? 0))}%`;
      figure.textContent = share === null ? "-" : this.show(share);
    });
  }
}
