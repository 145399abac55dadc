import { isCalibrating, type Timeline } from "../clip/timeline.js";
import { checkFields, checkNumber, checkPositive } from "../description/check-values.js";
import { RigError } from "../description/errors.js";
import { distance } from "../math/vector.js";
import type { Rig } from "../rig/rig.js";
import { probesFor, type Sample, type Targets } from "./measure.js";

export interface TimeRange {
  /** Seconds. Default: the rig's timeline, which leaves out a calibration frame. */
  readonly from?: number;
  readonly to?: number;
  /** Samples a second. Default: the clip's own rate. */
  readonly fps?: number;
}

export interface TrajectoryOptions extends Targets, TimeRange {}

/** Half the interval over which a speed is taken where there is no clip, and so no frame time. */
const SMALL_STEP = 1e-4;
export const MAX_SAMPLES = 5_000_000;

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

export function framesOf(
  { start, end, fps: ownFps }: Timeline,
  range: TimeRange,
): { frames: number; fps: number; timeAt: (frame: number) => number } {
  const from = checkNumber(range.from ?? Math.min(start, range.to ?? start), "from");
  const to = checkNumber(range.to ?? Math.max(from, end), "to");
  const fps = checkPositive(range.fps ?? ownFps, "fps");
  if (to < from) throw new RigError(`the range ends at ${to} s, before it begins at ${from} s`);
  return { frames: Math.floor((to - from) * fps + 1e-6) + 1, fps, timeAt: (frame) => Math.min(to, from + frame / fps) };
}

function plan(rig: Rig, options: TrajectoryOptions): { size: number; samples: Iterable<Sample> } {
  checkFields(options, ["nodes", "bones", "from", "to", "fps"], "the trajectory's options");
  const timeline = rig.timeline$.value;
  const { start, end, fps: ownFps, endless } = timeline;
  const { frames, timeAt } = framesOf(timeline, options);
  const probes = probesFor(rig, options);
  const hasClip = rig.clip.value !== null;
  const step = hasClip ? 1 / ownFps : SMALL_STEP;
  const motionStart = hasClip ? start : Math.min(0, start);
  const samplers = [0, 1, 2].map(() => rig.core.sampler());

  function* samples(): Generator<Sample> {
    for (let frame = 0; frame < frames; frame++) {
      const time = timeAt(frame);
      // A central difference, one-sided at both ends of the motion so that it never takes in a calibration frame.
      const earlier = Math.max(time - step, Math.min(time, motionStart));
      const later = endless || time > end + 1e-9 ? time + step : Math.min(time + step, end);
      const calibrating = hasClip && isCalibrating(timeline, time);
      const [before, now, after] = [earlier, time, later].map((when, i) => samplers[i].poseAt(when));
      for (const probe of probes) {
        const speed = later > earlier ? distance(probe.position(before), probe.position(after)) / (later - earlier) : 0;
        yield probe.sample(now, time, calibrating ? null : speed);
      }
    }
  }
  return { size: frames * probes.length, samples: samples() };
}
