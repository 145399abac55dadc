import * as Plot from "@observablehq/plot";
import type { Sample } from "../../analysis/measure.js";
import { AXES, project, viewPlane, VIEWS, type Axis, type View, type ViewPlane } from "../../math/view.js";
import type { Panel } from "./panel-names.js";

/** What all the panels of one plot share. */
export interface PanelContext {
  readonly samples: readonly Sample[];
  readonly document: Document;
  readonly width: number;
  readonly height: number;
  readonly times: [number, number] | undefined;
  readonly up: Axis;
  readonly unit: string | null;
  readonly view: View | undefined;
  readonly seriesOf: (sample: Sample) => string;
  readonly color: Plot.ScaleOptions;
  /** The share of their range that value axes leave free at each end. */
  readonly headroom: number;
}

export const MARGINS = { marginLeft: 46, marginRight: 14, marginTop: 24, marginBottom: 32 };

/** With the fields of a sample that it shows across and up. */
export function drawPanel(
  panel: Panel,
  context: PanelContext,
): { plot: Element & Plot.Plot; fields: readonly [Axis | "time", Exclude<Panel, "path">] } {
  const { document, width, height, color } = context;
  const { fields, ...options } =
    panel === "path" ? pathInSpace(context) : { ...overTime(panel, context), fields: ["time", panel] as const };
  return { plot: Plot.plot({ document, width, height, color, ...MARGINS, ...options }), fields };
}

export function axesOverTime(
  values: readonly (number | null)[],
  label: string,
  { times, width, height, headroom }: Pick<PanelContext, "times" | "width" | "height" | "headroom">,
): Pick<Plot.PlotOptions, "x" | "y"> {
  const [low, high] = padded(...extent(values));
  const room = headroom * (high - low);
  return {
    x: { label: "time (s)", domain: times, ticks: width / 80, tickFormat: "~f" },
    y: { label, domain: [low === 0 ? 0 : low - room, high + room], ticks: height / 45, grid: true, nice: true },
  };
}

function overTime(quantity: Exclude<Panel, "path">, context: PanelContext): Plot.PlotOptions {
  const { samples, seriesOf, unit } = context;
  const labels = { angle: "joint angle (°)", speed: `speed (${unit ?? "units"}/s)` };
  const values = [...samples.map((sample) => sample[quantity]), ...(quantity === "speed" ? [0] : [])];
  return {
    ...axesOverTime(
      values,
      quantity === "angle" || quantity === "speed" ? labels[quantity] : withUnit(quantity, unit),
      context,
    ),
    marks: [
      Plot.frame({ anchor: "bottom", strokeOpacity: 0.3 }),
      Plot.line(samples, { x: "time", y: quantity, z: seriesOf, stroke: seriesOf }),
      Plot.dot(samples, Plot.selectLast({ x: "time", y: quantity, z: seriesOf, fill: seriesOf, r: 2.5 })),
    ],
  };
}

/** Both axes get the same scale, so that a circle stays one. */
function pathInSpace({
  samples,
  seriesOf,
  view,
  up,
  unit,
  width,
  height,
  headroom,
}: PanelContext): Plot.PlotOptions & { fields: [Axis, Axis] } {
  const plane = view ? viewPlane(view, up) : widestPlane(samples, up);
  const axes = [plane.right, plane.up].map((direction) => {
    const name = AXES[direction.findIndex(Boolean)];
    const [low, high] = padded(...extent(samples.map((sample) => sample[name])));
    return { name, middle: (low + high) / 2, size: high - low, reverse: direction.includes(-1) };
  });
  const room = [width - MARGINS.marginLeft - MARGINS.marginRight, height - MARGINS.marginTop - MARGINS.marginBottom];
  const perPixel = (1.1 + 4 * headroom) * Math.max(axes[0].size / room[0], axes[1].size / room[1]);
  const [x, y] = axes.map(({ name, middle, reverse }, i) => ({
    label: withUnit(name, unit),
    domain: [middle - (perPixel * room[i]) / 2, middle + (perPixel * room[i]) / 2],
    ticks: room[i] / (i === 0 ? 70 : 35),
    reverse,
    grid: true,
  }));
  const channels = { x: axes[0].name, y: axes[1].name, z: seriesOf };
  return {
    fields: [channels.x, channels.y],
    x,
    y: { ...y, label: `path: ${y.label}` },
    marks: [
      Plot.line(samples, { ...channels, stroke: seriesOf }),
      Plot.dot(samples, Plot.selectLast({ ...channels, fill: seriesOf, r: 3 })),
    ],
  };
}

/** Of the upright views, the one that shows more; from the top only where the path is level or wanders both ways. */
function widestPlane(samples: readonly Sample[], up: Axis): ViewPlane {
  const [front, side, top] = VIEWS.map((view) => {
    const plane = viewPlane(view, up);
    const points = samples.map(({ x, y, z }) => project(plane, [x, y, z]));
    const [width, height] = [0, 1].map((i) => extent(points.map((point) => point[i]))).map(([low, high]) => high - low);
    return { plane, width, height };
  });
  if (Math.min(top.width, top.height) > 4 * front.height) return top.plane;
  return side.width > front.width ? side.plane : front.plane;
}

function withUnit(label: string, unit: string | null): string {
  return unit === null ? label : `${label} (${unit})`;
}

function extent(values: readonly (number | null)[]): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (value !== null && value < low) low = value;
    if (value !== null && value > high) high = value;
  }
  return low <= high ? [low, high] : [0, 0];
}

/** A constant gets room round it, or rounding noise would fill the axis. */
function padded(low: number, high: number): [number, number] {
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (high - low > 1e-6 * size + 1e-9) return [low, high];
  const room = size > 1e-9 ? size / 10 : 1;
  return [low === 0 ? 0 : low - room, high + room];
}
