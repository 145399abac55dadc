import * as Plot from "@observablehq/plot";
import type { Sample } from "../../analysis/measure.js";
import { peaksOf } from "../../analysis/rows.js";
import { checkChoice, checkList, checkPositive } from "../../description/check-values.js";
import { groupBy } from "../../math/group-by.js";
import { VIEWS, type Axis, type View } from "../../math/view.js";
import { sameData } from "../../stream/same-data.js";
import { setAttributes, svgRoot } from "../dom/elements.js";
import { drawLegend } from "./legend.js";
import { PANELS, type Panel } from "./panel-names.js";
import { drawPanel, type PanelContext } from "./panels.js";
import { Placed } from "./placed.js";
import type { Drawn } from "./sliding.js";

export interface PlotOptions {
  /** Default: all six. */
  readonly panels?: readonly Panel[];
  /** Pixels. Default 900. */
  readonly width?: number;
  /** Of each panel. Default 190. */
  readonly panelHeight?: number;
  /** Default: as many as fit, up to three. */
  readonly columns?: number;
  /** The plane of the path. Default: the one that shows most of it. */
  readonly view?: View;
  /** Default: the page's. In Node, `saveSvg` from `rigstream/node` gives one. */
  readonly document?: Document;
}

export interface SamplePlotOptions extends PlotOptions {
  /** The rig's, for the path's planes and the axes' labels. */
  readonly up?: Axis;
  readonly unit?: string | null;
  /** The time axis. Default: that of the samples. */
  readonly times?: [from: number, to: number];
}

/** A longer series is thinned to its peaks, at most ten in each stretch. */
const MOST_SAMPLES = 10_000;

/** Plots samples as one SVG: a legend, and a grid of panels with a line for each node or bone. */
export function plotTrajectory(samples: readonly Sample[], options: SamplePlotOptions = {}): SVGSVGElement {
  return drawPanels(samples, options).svg;
}

export function gridOf(options: PlotOptions, panels: number): { width: number; height: number; columns: number } {
  const width = checkPositive(options.width ?? 900, "the width");
  const fitting = Math.max(1, Math.min(3, panels, Math.floor(width / 280)));
  return {
    width,
    height: checkPositive(options.panelHeight ?? 190, "the panel height"),
    columns: Math.ceil(checkPositive(options.columns ?? fitting, "columns")),
  };
}

/** @internal */
export function drawPanels(all: readonly Sample[], options: SamplePlotOptions, headroom = 0): Drawn<Sample> {
  const names = checkList(options.panels ?? PANELS, "panels").map((panel) => checkChoice(panel, PANELS, "a panel"));
  const { width, height, columns } = gridOf(options, names.length);
  const { document = globalThis.document, up = "y", unit = null, times } = options;
  const view = options.view && checkChoice(options.view, VIEWS, "the view");

  const seriesOf = seriesNamer(all);
  const samples = all.length > MOST_SAMPLES ? thinned(all, seriesOf) : all;
  const series = [...new Set(samples.map(seriesOf))];
  const color: Plot.ScaleOptions = { type: "categorical", domain: series };
  const colorOf = Plot.scale({ color });
  const svg = svgRoot(document, width, height, `Trajectories: ${names.join(", ")}`);
  const { height: top } = drawLegend(
    svg,
    series.map((name) => ({ name, color: colorOf.apply(name) as string })),
    width,
  );
  const bottom = top + height * Math.ceil(names.length / columns);
  setAttributes(svg, { height: bottom, viewBox: `0 0 ${width} ${bottom}` });

  const context: PanelContext = {
    samples,
    document,
    width: width / columns,
    height,
    times,
    up,
    unit,
    view,
    seriesOf,
    color,
    headroom,
  };
  const drawn = names.map((name) => drawPanel(name, context));
  return {
    svg,
    panels: drawn.map(
      ({ plot }, i) =>
        new Placed(svg, plot, names[i], (i % columns) * context.width, top + Math.floor(i / columns) * height),
    ),
    hasSeriesOf: (items) => sameData([...new Set(items.map(seriesOf))], series),
    tracesOf(panel, items) {
      const [across, down] = drawn[panel].fields;
      return Array.from(groupBy(items, seriesOf).values(), (own) =>
        own.map((sample) => [sample[across], sample[down]]),
      );
    },
  };
}

function thinned(samples: readonly Sample[], seriesOf: (sample: Sample) => string): Sample[] {
  return [...groupBy(samples, seriesOf).values()].flatMap((own) =>
    own.length > MOST_SAMPLES ? peaksOf(own, MOST_SAMPLES / 10, ["x", "y", "z", "angle", "speed"]) : own,
  );
}

/** A bone and a node may share a name, and must not share a line. */
function seriesNamer(samples: readonly Sample[]): (sample: Sample) => string {
  const nodes = new Set(samples.filter(({ kind }) => kind === "node").map(({ name }) => name));
  return ({ kind, name }) => (kind === "bone" && nodes.has(name) ? `${name} (tail)` : name);
}
