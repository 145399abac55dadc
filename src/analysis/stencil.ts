// Which three times a rate is taken from. They follow from the timeline, and never from the range that was asked for.

import { isCalibrating, type Timeline } from "../clip/timeline.js";
import { clamp } from "../math/vector.js";

/** Seconds. Two times that are closer than this differ only by rounding. */
export const ROUNDING = 1e-9;

/** A span of time that no rate or filter reaches out of: the motion itself, or all that is before it or after it. */
export interface Span {
  /** Infinite for the span before the motion, as `end` is for the one after it. */
  readonly start: number;
  readonly end: number;
}

/** Whether a clip with this timeline shows its calibration pose, which it also holds at negative times. */
export function showsCalibration(timeline: Timeline, time: number): boolean {
  return isCalibrating(timeline, Math.max(0, time));
}

/** Returns the function that finds the span of a time. It gives null in a calibration frame, where there is no rate. */
export function spanFinder(timeline: Timeline, hasClip: boolean): (time: number) => Span | null {
  const { start, end, endless } = timeline;
  const before = { start: -Infinity, end: start };
  // Where the timeline is empty, a layer or a constraint may still move the rig from then on.
  const motion = { start, end: endless || end - start < ROUNDING ? Infinity : end };
  const after = { start: end, end: Infinity };
  return (time) => {
    if (hasClip && showsCalibration(timeline, time)) return null;
    return time < start - ROUNDING ? before : time > motion.end + ROUNDING ? after : motion;
  };
}

/** Three times that are `step` apart: centred on `time`, or as near to that as the span allows. */
export function stencilAt(time: number, { start, end }: Span, step: number): number[] {
  // A very late time has too few digits left for a small step, and a very short motion has no room for a long one.
  const gap = Math.min(Math.max(step, 1e-12 * Math.abs(time)), (end - start) / 2);
  const middle = clamp(time, start + gap, end - gap);
  return [Math.max(start, middle - gap), middle, Math.min(end, middle + gap)];
}
