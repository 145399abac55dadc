import * as Plot from "@observablehq/plot";
import { bySeries, rangeOfMotion, thin, type Row } from "../../analysis/rows.js";
import { checkPositive } from "../../description/check-values.js";
import { groupBy } from "../../math/group-by.js";
import { sameData } from "../../stream/same-data.js";
import { appendSvg, setAttributes, svgRoot } from "../dom/elements.js";
import { drawLegend } from "./legend.js";
import { axesOverTime, MARGINS } from "./panels.js";
import { Placed } from "./placed.js";
import { gridOf, type PlotOptions } from "./plot-trajectory.js";
import { HEADROOM, type Drawn } from "./sliding.js";

export type RowPlotOptions = Omit<PlotOptions, "panels" | "view">;

/** Plots an analysis as one SVG: a panel for each quantity, with a line and its range for each series. */
export function plotRows(rows: readonly Row[], options: RowPlotOptions = {}): SVGSVGElement {
  return drawRows(rows, options).svg;
}

/** @internal With `times`, the plot is a live one. Each name in a legend is marked with `data-name`. */
export function drawRows(rows: readonly Row[], options: RowPlotOptions, times?: [number, number]): Drawn<Row> {
  const { document = globalThis.document } = options;
  const titleOf = ({ quantity, unit }: Row): string =>
    `${quantity.replace(/(?<=^\w+)[A-Z]/, (letter) => ` ${letter.toLowerCase()}`)}${unit && ` (${unit})`}`;
  const byTitle = (all: readonly Row[]): Map<string, Row[][]> =>
    groupBy(bySeries(all).values(), ([first]) => titleOf(first));
  const groups = [...byTitle(times ? rows : thin(rows, 2 * checkPositive(options.width ?? 900, "the width")))];
  const { width, height, columns } = gridOf(options, groups.length);
  const svg = svgRoot(document, width, height, `Plots: ${groups.map(([title]) => title).join(", ")}`);

  const panels: Placed[] = [];
  let bottom = 0;
  for (let first = 0; first < groups.length; first += columns) {
    const row = groups.slice(first, first + columns).map(([title, series], column) => {
      const [own, x] = [series.flat(), (column * width) / columns];
      const color: Plot.ScaleOptions = { type: "categorical", domain: series.map(([{ series: name }]) => name) };
      const scale = Plot.scale({ color });
      const entries = rangeOfMotion(own).map(({ series: name, quantity, min, max, range }) => ({
        name: name.replace(` ${quantity}`, ""),
        color: scale.apply(name) as string,
        note: times ? "" : `: ${brief(min, range)} to ${brief(max, range)}`,
      }));
      const legend = drawLegend(
        appendSvg(svg, "g", { class: "legend", transform: `translate(${x} ${bottom + height})` }),
        entries,
        width / columns,
      );
      legend.texts.forEach((text, i) => text.setAttribute("data-name", series[i][0].name));
      const axes = axesOverTime(
        own.map(({ value }) => value),
        title,
        { times, width: width / columns, height, headroom: times ? HEADROOM : 0 },
      );
      const marks = [
        Plot.frame({ anchor: "bottom", strokeOpacity: 0.3 }),
        Plot.line(own, { x: "time", y: "value", z: "series", stroke: "series", marker: own.length === series.length }),
      ];
      return {
        title,
        x,
        legendHeight: legend.height,
        plot: Plot.plot({ document, width: width / columns, height, color, ...MARGINS, ...axes, marks }),
      };
    });
    panels.push(...row.map(({ title, x, plot }) => new Placed(svg, plot, title, x, bottom)));
    bottom += height + Math.max(...row.map(({ legendHeight }) => legendHeight)) + 6;
  }
  setAttributes(svg, { height: bottom || height, viewBox: `0 0 ${width} ${bottom || height}` });

  let grouped: [readonly Row[], Map<string, Row[][]>] | undefined;
  const tracesOf: Drawn<Row>["tracesOf"] = (panel, items) => {
    if (grouped?.[0] !== items) grouped = [items, byTitle(items)];
    return (grouped[1].get(panels[panel].name) ?? []).map((own) => own.map(({ time, value }) => [time, value]));
  };
  const shown = namesOf(rows);
  return { svg, panels, tracesOf, hasSeriesOf: (items) => sameData(namesOf(items), shown) };
}

function namesOf(rows: readonly Row[]): string[] {
  return [...new Set(rows.map(({ series }) => series))];
}

/** To three digits of the range, so that noise shows as none. */
function brief(value: number, range: number): number {
  const scale = Math.max(range, 1e-3 * Math.abs(value), 1e-6);
  return Number(value.toFixed(Math.max(0, 2 - Math.floor(Math.log10(scale))))) + 0;
}
