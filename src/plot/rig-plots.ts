import { startWith } from "rxjs";
import { oncePerFrame } from "../animation/frames.js";
import { appendSvg, html, setAttributes } from "../dom/elements.js";
import { live, type Live } from "../dom/live.js";
import { liveTrajectory, type LiveTrajectoryOptions } from "../motion/live-trajectory.js";
import { DEFAULT_WINDOW } from "../motion/live-window.js";
import { trajectory, type TrajectoryOptions } from "../motion/trajectory.js";
import type { Rig } from "../rig/rig.js";
import { drawPanels, plotTrajectory, type PlotOptions } from "./plot-trajectory.js";

/** Plots the last few seconds as the rig moves, redrawing at most once an animation frame. */
export function livePlot(rig: Rig, options: PlotOptions & LiveTrajectoryOptions = {}): Live<HTMLElement> {
  const { nodes, bones, window = DEFAULT_WINDOW, clock, scheduler } = options;
  const element = html("div");
  const samples$ = liveTrajectory(rig, { nodes, bones, window, clock, scheduler });
  const draw = (samples: Parameters<typeof plotTrajectory>[0]): void => {
    const { start, end, endless } = rig.timeline$.value;
    const byRig = clock !== "wall" && end > start;
    const first = byRig ? start : 0;
    const span = byRig && !endless ? Math.min(window, end - start) : window;
    const to = Math.max(first + span, samples.at(-1)?.time ?? 0);
    const times: [number, number] = [Math.min(to - span, samples[0]?.time ?? to), to];
    element.replaceChildren(plotTrajectory(samples, { ...options, up: rig.up, unit: rig.unit, times }));
  };
  // The empty plot checks the options now, and takes its room on the page before the first frame.
  draw([]);
  return live(element, samples$.subscribe(draw));
}

/** Plots the whole clip as it is now, with a cursor that follows the rig's time. */
export function clipPlot(rig: Rig, options: PlotOptions & TrajectoryOptions = {}): Live<SVGSVGElement> {
  const { nodes, bones, from, to, fps } = options;
  const samples = trajectory(rig, { nodes, bones, from, to, fps });
  const { svg, timeAxes } = drawPanels(samples, { ...options, up: rig.up, unit: rig.unit });
  const cursors = timeAxes.map(({ top, bottom }) =>
    appendSvg(svg, "line", { class: "cursor", y1: top, y2: bottom, stroke: "currentColor", "stroke-opacity": 0.6 }),
  );
  const subscription = rig.time.pipe(oncePerFrame(), startWith(rig.time.value)).subscribe((time) =>
    timeAxes.forEach((axis, i) => {
      const x = axis.pixelAt(time);
      setAttributes(cursors[i], { x1: x, x2: x, display: x === null ? "none" : null });
    }),
  );
  return live(svg, subscription);
}
