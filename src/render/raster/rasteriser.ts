// A small depth-buffered rasteriser, so that a shaded picture needs no browser and no GPU.

import { toSrgb } from "../../math/color.js";

/** A projected point: pixels from the left and from the top, and 1 divided by its depth in front of the camera. */
export type ScreenPoint = readonly [x: number, y: number, inverseDepth: number];

/** Writes a pixel's linear colour and alpha into `out`, given its barycentric weights in the triangle. */
export type Shader = (a: number, b: number, c: number, out: Float64Array) => void;

/** Light grey in linear RGB, so that a white model still stands out. */
const BACKGROUND = [0.76, 0.79, 0.84];
const COLOR = new Float64Array(4);

/** A colour buffer and a depth buffer, and the triangles and lines that are drawn into them. */
export class Rasteriser {
  private readonly colors: Float32Array;
  private readonly inverseDepth: Float32Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.colors = new Float32Array(3 * width * height).map((_, i) => BACKGROUND[i % 3]);
    this.inverseDepth = new Float32Array(width * height);
  }

  /** Empties the depth buffer, so that whatever is drawn next covers what is already there. */
  clearDepth(): void {
    this.inverseDepth.fill(0);
  }

  triangle([ax, ay, an]: ScreenPoint, [bx, by, bn]: ScreenPoint, [cx, cy, cn]: ScreenPoint, shader: Shader): void {
    const area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    if (!(Math.abs(area) > 0 && an > 0 && bn > 0 && cn > 0)) return;
    const [left, right] = [Math.max(0, Math.round(Math.min(ax, bx, cx))), Math.min(this.width, Math.max(ax, bx, cx))];
    const [top, bottom] = [Math.max(0, Math.round(Math.min(ay, by, cy))), Math.min(this.height, Math.max(ay, by, cy))];
    for (let y = top + 0.5; y < bottom; y++) {
      for (let x = left + 0.5; x < right; x++) {
        const a = ((bx - x) * (cy - y) - (by - y) * (cx - x)) / area;
        const b = ((cx - x) * (ay - y) - (cy - y) * (ax - x)) / area;
        const c = ((ax - x) * (by - y) - (ay - y) * (bx - x)) / area;
        const inverseDepth = a * an + b * bn + c * cn;
        if (a >= 0 && b >= 0 && c >= 0)
          this.paint(x, y, inverseDepth, (a * an) / inverseDepth, (b * bn) / inverseDepth, shader);
      }
    }
  }

  /** Draws a line as a thin rectangle. A line of no length comes out as a square, which is how points are drawn. */
  line(from: ScreenPoint, to: ScreenPoint, thickness: number, shader: Shader): void {
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const [dx, dy] = [(Math.cos(angle) * thickness) / 2, (Math.sin(angle) * thickness) / 2];
    const corner = ([x, y, inverseDepth]: ScreenPoint, along: number, across: number): ScreenPoint => [
      x + along * dx - across * dy,
      y + along * dy + across * dx,
      inverseDepth,
    ];
    const [a, b, c, d] = [corner(from, -1, -1), corner(from, -1, 1), corner(to, 1, 1), corner(to, 1, -1)];
    this.triangle(a, b, c, (first, second, third, out) => shader(first + second, third, 0, out));
    this.triangle(a, c, d, (first, second, third, out) => shader(first, second + third, 0, out));
  }

  /** The image as sRGB bytes with alpha. For antialiasing, each pixel averages `samples` by `samples` of the buffer. */
  pixels(samples: number): Uint8Array {
    const width = this.width / samples;
    return new Uint8Array((4 * width * this.height) / samples).map((_, at) => {
      if (at % 4 === 3) return 255;
      const [x, y] = [((at >> 2) % width) * samples, Math.floor((at >> 2) / width) * samples];
      let sum = 0;
      for (let row = y; row < y + samples; row++)
        for (let column = x; column < x + samples; column++)
          sum += this.colors[3 * (row * this.width + column) + (at % 4)];
      return Math.round(255 * toSrgb(sum / samples ** 2));
    });
  }

  /** Blends one fragment in. Only an opaque one writes its depth, so a transparent surface hides nothing. */
  private paint(x: number, y: number, inverseDepth: number, a: number, b: number, shader: Shader): void {
    const pixel = Math.floor(y) * this.width + Math.floor(x);
    if (inverseDepth < this.inverseDepth[pixel]) return;
    shader(a, b, 1 - a - b, COLOR);
    if (COLOR[3] >= 1) this.inverseDepth[pixel] = inverseDepth;
    for (let i = 0; i < 3; i++)
      this.colors[3 * pixel + i] += (COLOR[i] - this.colors[3 * pixel + i]) * Math.min(1, COLOR[3]);
  }
}
