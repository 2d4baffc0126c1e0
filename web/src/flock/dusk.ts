/** Paints thousands of birds as ink on a clear canvas. The sky behind them is the stylesheet's. */

const WIDEST = 1800; // canvas pixels
const INK = [20, 18, 38];
const FALCON = new Path2D(
  "M15 0 10-2.6Q10-13-7-25Q0-12-1-3.4L-8-2-17-4.4-16 0-17 4.4-8 2-1 3.4Q0 12-7 25Q10 13 10 2.6Z",
);

/** The part of the world that must be in the picture. */
export interface Frame {
  middle: number;
  width: number;
  height: number;
}

export class Dusk {
  private readonly context: CanvasRenderingContext2D;
  private image = new ImageData(1, 1);
  private blank = new Uint8ClampedArray(4);

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly frame: Frame,
  ) {
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  /** Rows and the falcon begin x, y, vx, vy. Pixels are set by hand: paths are far slower. */
  paint(rows: Float32Array, columns: number, falcon: Float32Array): void {
    this.fit();
    const { width, height, data } = this.image;
    const { scale, context } = this;
    const [left, top] = this.corner;
    const strength = Math.min(1, 1.6 * scale * scale + 0.06);
    const blot = (at: number, share: number) => {
      data[at] += (255 - data[at]) * share * strength;
    };
    data.set(this.blank);
    for (let row = 0; row < rows.length; row += columns) {
      // Each bird is a short streak along its flight.
      for (let along = -0.3; along < 0.4; along += 0.3) {
        const x = (rows[row] + along * rows[row + 2] - left) * scale;
        const y = (rows[row + 1] + along * rows[row + 3] - top) * scale;
        if (!(x >= 0 && y >= 0 && x < width - 1 && y < height - 1)) continue;
        const across = x - Math.floor(x);
        const down = y - Math.floor(y);
        const alpha = 4 * (Math.floor(y) * width + Math.floor(x)) + 3;
        blot(alpha, (1 - across) * (1 - down));
        blot(alpha + 4, across * (1 - down));
        blot(alpha + 4 * width, (1 - across) * down);
        blot(alpha + 4 * width + 4, across * down);
      }
    }
    context.putImageData(this.image, 0, 0);
    const [x, y, vx, vy] = falcon;
    context.setTransform(scale, 0, 0, scale, (x - left) * scale, (y - top) * scale);
    context.rotate(Math.atan2(vy, vx));
    context.fillStyle = `rgb(${INK.join()})`;
    context.fill(FALCON);
  }

  /** Where in the world a click fell. */
  place({ offsetX, offsetY }: MouseEvent): number[] {
    const [left, top] = this.corner;
    const units = this.canvas.width / this.canvas.clientWidth / this.scale;
    return [left + offsetX * units, top + offsetY * units];
  }

  /** Pixels to a unit. A narrow canvas loses the frame's margins before the birds grow small. */
  private get scale(): number {
    const { canvas, frame } = this;
    return Math.min(canvas.height / frame.height, canvas.width / (0.8 * frame.width));
  }

  private get corner(): number[] {
    const { width, height } = this.canvas;
    return [width, height].map((side) => this.frame.middle - side / 2 / this.scale);
  }

  private fit(): void {
    const { canvas } = this;
    const density = Math.min(devicePixelRatio, 2, WIDEST / canvas.clientWidth);
    const width = Math.max(1, Math.round(canvas.clientWidth * density));
    const height = Math.max(1, Math.round(canvas.clientHeight * density));
    if (width === this.image.width && height === this.image.height) return;
    [canvas.width, canvas.height] = [width, height];
    this.image = new ImageData(width, height);
    this.blank = this.image.data.map((_, at) => INK[at % 4] ?? 0);
  }
}
