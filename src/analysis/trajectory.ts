import { checkFields } from "../description/check-values.js";
import { RigError } from "../description/errors.js";
import type { Rig } from "../rig/rig.js";
import { measureClip } from "./measure-clip.js";
import type { Sample, Targets } from "./measure.js";
import { targetSeries } from "./targets.js";
import { MAX_SAMPLES, sampleTimes, type TimeRange } from "./time-range.js";

export type { TimeRange };

export interface TrajectoryOptions extends Targets, TimeRange {}

/**
 * Samples a stretch of time on a copy of the rig's pose, with its current clip and edits. The live rig is untouched.
 */
export function trajectory(rig: Rig, options: TrajectoryOptions = {}): Sample[] {
  const { size, samples } = plan(rig, options);
  if (size <= MAX_SAMPLES) return [...samples];
  throw new RigError(
    `${size} samples are more than the ${MAX_SAMPLES} a trajectory holds; lower the fps or shorten the range`,
  );
}

/** The samples of `trajectory`, made as they are asked for, so that any length takes the same memory. */
export function iterateTrajectory(rig: Rig, options: TrajectoryOptions = {}): Iterable<Sample> {
  return plan(rig, options).samples;
}

function plan(rig: Rig, options: TrajectoryOptions): { size: number; samples: Iterable<Sample> } {
  checkFields(options, ["nodes", "bones", "from", "to", "fps"], "the trajectory's options");
  const times = sampleTimes(rig.timeline$.value, options);
  const series = targetSeries(rig, options)();
  return {
    size: times.count * series.length,
    samples: each(measureClip(rig, series, { clip: rig.clip.value, times })),
  };
}

function* each(byTime: Iterable<Sample[][]>): Generator<Sample> {
  for (const byTarget of byTime) for (const own of byTarget) yield own[0];
}
