import { analyseLive, type LiveAnalysisOptions } from "../../analysis/analyse-live.js";
import { DEFAULT_WINDOW } from "../../analysis/live-window.js";
import type { Quantity } from "../../analysis/quantities.js";
import type { Row } from "../../analysis/rows.js";
import type { Rig } from "../../rig/rig.js";
import { html } from "../dom/elements.js";
import { live, type Live } from "../dom/live.js";
import { drawRows, type RowPlotOptions } from "./plot-rows.js";
import { scrubbablePlot } from "./scrubbable.js";
import { slidingPlot } from "./sliding.js";
import { subjectsOf } from "./subjects.js";

/**
 * Plots the rows of an analysis, with a cursor at the rig's time. A drag on it moves that time, after calling
 * `onScrub`. A series is left out while its node, bone or control is removed from the rig.
 */
export function motionPlot(
  rig: Rig,
  rows: readonly Row[],
  options: RowPlotOptions & { onScrub?: () => void } = {},
): Live<SVGSVGElement> {
  // Rows that were never about this rig, such as those of another take, always stay.
  const wasInRig = subjectsOf(rig);
  const draw = (): ReturnType<typeof drawRows> => {
    const isInRig = subjectsOf(rig);
    return drawRows(
      rows.filter((row) => isInRig(row) || !wasInRig(row)),
      options,
    );
  };
  return scrubbablePlot(rig, draw, options.onScrub);
}

/** Plots the last few seconds of some quantities as the rig moves. `rows` are those that it shows. */
export function liveMotionPlot(
  rig: Rig,
  quantities: readonly Quantity[],
  options: RowPlotOptions & LiveAnalysisOptions = {},
): Live<HTMLElement> & { readonly rows: readonly Row[] } {
  const { window = DEFAULT_WINDOW, clock, scheduler, lowPass } = options;
  const element = Object.assign(html("div"), { rows: [] as readonly Row[] });
  const show = slidingPlot<Row>(
    element,
    window,
    () => (clock === "wall" ? null : rig.timeline$.value),
    (rows, times) => drawRows(rows, options, times),
  );
  const rows$ = analyseLive(rig, quantities, { window, clock, scheduler, lowPass });
  show([]);
  return live(
    element,
    rows$.subscribe((rows) => show((element.rows = rows.filter(subjectsOf(rig))))),
  );
}
