import { liveTrajectory, type LiveTrajectoryOptions } from "../../analysis/live-trajectory.js";
import { DEFAULT_WINDOW } from "../../analysis/live-window.js";
import type { Sample } from "../../analysis/measure.js";
import { trajectory, type TrajectoryOptions } from "../../analysis/trajectory.js";
import type { Rig } from "../../rig/rig.js";
import { html } from "../dom/elements.js";
import { live, type Live } from "../dom/live.js";
import { drawPanels, type PlotOptions } from "./plot-trajectory.js";
import { HEADROOM, slidingPlot } from "./sliding.js";
import { timeCursor } from "./time-cursor.js";

/** Plots the last few seconds as the rig moves, redrawing at most once an animation frame. */
export function livePlot(rig: Rig, options: PlotOptions & LiveTrajectoryOptions = {}): Live<HTMLElement> {
  const { nodes, bones, window = DEFAULT_WINDOW, clock, scheduler } = options;
  const element = html("div");
  const samples$ = liveTrajectory(rig, { nodes, bones, window, clock, scheduler });
  const draw = slidingPlot<Sample>(
    element,
    window,
    () => (clock === "wall" ? null : rig.timeline$.value),
    (samples, times) => drawPanels(samples, { ...options, up: rig.up, unit: rig.unit, times }, HEADROOM),
  );
  // The empty plot checks the options now, and takes its room on the page before the first frame.
  draw([]);
  return live(element, samples$.subscribe(draw));
}

/** Plots the whole clip as it is now, with a cursor that follows the rig's time. A drag on it moves that time. */
export function clipPlot(rig: Rig, options: PlotOptions & TrajectoryOptions = {}): Live<SVGSVGElement> {
  const { nodes, bones, from, to, fps } = options;
  const samples = trajectory(rig, { nodes, bones, from, to, fps });
  const { svg, panels } = drawPanels(samples, { ...options, up: rig.up, unit: rig.unit });
  return live(
    svg,
    timeCursor(
      svg,
      panels.filter(({ name }) => name !== "path"),
      rig,
    ),
  );
}
