import type * as Plot from "@observablehq/plot";
import { appendSvg, round, setAttributes } from "../dom/elements.js";

/** A line's points. One with no value is passed over. */
export type Trace = readonly (readonly [x: number, y: number | null])[];

/** One of Plot's pictures as a panel of a larger SVG. */
export class Placed {
  readonly top: number;
  readonly bottom: number;
  private readonly group: SVGElement;
  private readonly across: Plot.Scale;
  private readonly down: Plot.Scale;

  constructor(
    svg: SVGSVGElement,
    plot: Element & Plot.Plot,
    readonly name: string,
    private readonly x: number,
    y: number,
  ) {
    this.group = appendSvg(svg, "g", { transform: `translate(${x} ${y})`, "data-panel": name });
    setAttributes(this.group, { fill: "currentColor", "font-size": 10, "text-anchor": "middle" });
    this.group.append(...[...plot.children].filter(({ localName }) => localName !== "style"));
    [this.across, this.down] = [plot.scale("x")!, plot.scale("y")!];
    [this.bottom, this.top] = (this.down.range as number[]).map((pixel) => y + pixel);
  }

  /** In the whole picture. Null outside the axis. */
  pixelAt(value: number): number | null {
    const pixel = this.across.apply(value) as number;
    return covers(this.across, pixel) ? this.x + pixel : null;
  }

  /**
   * The value under a pixel of the whole picture, or at the nearer end, and how far outside the panel that pixel is.
   */
  valueAt(x: number, y: number): { value: number; gap: number } {
    const [left, right] = this.across.range as number[];
    const inside = Math.min(right, Math.max(left, x - this.x));
    return {
      value: this.across.invert!(inside) as number,
      gap: Math.hypot(x - this.x - inside, Math.max(0, this.top - y, y - this.bottom)),
    };
  }

  /**
   * Moves the lines and their end dots, which costs a small part of what drawing the axes does.
   * Returns false where the axes no longer hold them.
   */
  retrace(traces: readonly Trace[]): boolean {
    const { across, down } = this;
    const [paths, dots] = ["line", "dot"].map(
      (mark) => this.group.querySelector(`[aria-label=${mark}]`)?.children ?? [],
    );
    if (paths.length !== traces.length) return false;
    return traces.every((trace, i) => {
      let [path, cx, cy] = ["", NaN, NaN];
      for (const [x, y] of trace) {
        if (y === null) continue;
        [cx, cy] = [across.apply(x) as number, down.apply(y) as number];
        if (!covers(across, cx) || !covers(down, cy)) return false;
        path += `${path ? "L" : "M"}${round(cx)},${round(cy)}`;
      }
      paths[i].setAttribute("d", path);
      if (path && dots[i]) setAttributes(dots[i], { cx, cy });
      return true;
    });
  }
}

function covers({ range }: Plot.Scale, pixel: number): boolean {
  const [a, b] = range as number[];
  return pixel >= Math.min(a, b) - 1 && pixel <= Math.max(a, b) + 1;
}
