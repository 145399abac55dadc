// A small depth-buffered rasteriser, so that a shaded picture needs no browser and no GPU.

import { toSrgb } from "../../math/color.js";

/** A point on the canvas: pixels across and down, and 1 over its distance from the camera. */
export type Spot = readonly [x: number, y: number, nearness: number];

/** Writes a pixel's linear colour and alpha into `out`, from the weights of its triangle's corners. */
export type Shader = (a: number, b: number, c: number, out: Float64Array) => void;

/** Not white, which would swallow a white model. */
const BACKGROUND = [0.76, 0.79, 0.84];
const COLOR = new Float64Array(4);

export class Canvas {
  private readonly colors: Float32Array;
  private readonly nearness: Float32Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.colors = new Float32Array(3 * width * height).map((_, i) => BACKGROUND[i % 3]);
    this.nearness = new Float32Array(width * height);
  }

  /** What is drawn next lies over all that is there. */
  forgetDepths(): void {
    this.nearness.fill(0);
  }

  triangle([ax, ay, an]: Spot, [bx, by, bn]: Spot, [cx, cy, cn]: Spot, shader: Shader): void {
    const area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    if (!(Math.abs(area) > 0 && an > 0 && bn > 0 && cn > 0)) return;
    const [left, right] = [Math.max(0, Math.round(Math.min(ax, bx, cx))), Math.min(this.width, Math.max(ax, bx, cx))];
    const [top, bottom] = [Math.max(0, Math.round(Math.min(ay, by, cy))), Math.min(this.height, Math.max(ay, by, cy))];
    for (let y = top + 0.5; y < bottom; y++) {
      for (let x = left + 0.5; x < right; x++) {
        const a = ((bx - x) * (cy - y) - (by - y) * (cx - x)) / area;
        const b = ((cx - x) * (ay - y) - (cy - y) * (ax - x)) / area;
        const c = ((ax - x) * (by - y) - (ay - y) * (bx - x)) / area;
        const nearness = a * an + b * bn + c * cn;
        if (a >= 0 && b >= 0 && c >= 0) this.paint(x, y, nearness, (a * an) / nearness, (b * bn) / nearness, shader);
      }
    }
  }

  /** As a thin quadrilateral. With both ends in one spot, it is a square. */
  line(from: Spot, to: Spot, thickness: number, shader: Shader): void {
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const [dx, dy] = [(Math.cos(angle) * thickness) / 2, (Math.sin(angle) * thickness) / 2];
    const corner = ([x, y, nearness]: Spot, along: number, across: number): Spot => [
      x + along * dx - across * dy,
      y + along * dy + across * dx,
      nearness,
    ];
    const [a, b, c, d] = [corner(from, -1, -1), corner(from, -1, 1), corner(to, 1, 1), corner(to, 1, -1)];
    this.triangle(a, b, c, (first, second, third, out) => shader(first + second, third, 0, out));
    this.triangle(a, c, d, (first, second, third, out) => shader(first, second + third, 0, out));
  }

  /** RGBA bytes, each pixel the mean of a square of `samples` a side. */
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

  /** Only what is opaque hides what comes after it. */
  private paint(x: number, y: number, nearness: number, a: number, b: number, shader: Shader): void {
    const pixel = Math.floor(y) * this.width + Math.floor(x);
    if (nearness < this.nearness[pixel]) return;
    shader(a, b, 1 - a - b, COLOR);
    if (COLOR[3] >= 1) this.nearness[pixel] = nearness;
    for (let i = 0; i < 3; i++)
      this.colors[3 * pixel + i] += (COLOR[i] - this.colors[3 * pixel + i]) * Math.min(1, COLOR[3]);
  }
}
