import { liveTrajectory, type LiveTrajectoryOptions } from "../../analysis/live-trajectory.js";
import { DEFAULT_WINDOW } from "../../analysis/live-window.js";
import { isInRig, type Sample } from "../../analysis/measure.js";
import { trajectory, type TrajectoryOptions } from "../../analysis/trajectory.js";
import { RigError } from "../../description/errors.js";
import type { Rig } from "../../rig/rig.js";
import { presentTargets, type TargetHandle } from "../../scene/selection.js";
import { html } from "../dom/elements.js";
import { live, type Live } from "../dom/live.js";
import { drawPanels, type PlotOptions } from "./plot-trajectory.js";
import { scrubbablePlot } from "./scrubbable.js";
import { HEADROOM, slidingPlot } from "./sliding.js";
import { subjectsOf } from "./subjects.js";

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
  return live(
    element,
    samples$.subscribe((samples) => draw(samples.filter(subjectsOf(rig)))),
  );
}

/**
 * Plots the whole clip as it is now, with a cursor that follows the rig's time. A drag on it moves that time. After an
 * edit of the tree it measures again, and leaves out the nodes and bones that are gone.
 */
export function clipPlot(rig: Rig, options: PlotOptions & TrajectoryOptions = {}): Live<SVGSVGElement> {
  const { nodes, bones, from, to, fps } = options;
  const firstSamples = trajectory(rig, { nodes, bones, from, to, fps });
  // Handles rather than names, since a bone's name changes with its parent.
  const targets = presentTargets(rig, options);
  const presentNames = (handles: readonly TargetHandle[]): string[] =>
    handles.filter((handle) => isInRig(rig, handle)).map(({ name }) => name);
  const measureAgain = (): Sample[] => {
    const present = { nodes: presentNames(targets.nodes), bones: presentNames(targets.bones) };
    // An empty list of targets would mean every node.
    const areAllGone =
      [...targets.nodes, ...targets.bones].length > 0 && [...present.nodes, ...present.bones].length === 0;
    try {
      return areAllGone ? [] : trajectory(rig, { ...present, from, to, fps });
    } catch (error) {
      // The range that was asked for may not fit the clip that plays now.
      if (error instanceof RigError) return [];
      throw error;
    }
  };
  return scrubbablePlot(rig, (isFirst) => {
    const samples = isFirst ? firstSamples : measureAgain();
    const { svg, panels } = drawPanels(samples, { ...options, up: rig.up, unit: rig.unit });
    return { svg, panels: panels.filter(({ name }) => name !== "path") };
  });
}
