import { checkFields, checkList, checkPositive } from "../description/check-values.js";
import { RigError } from "../description/errors.js";
import { findClip } from "../description/queries.js";
import { zeroPhaseButterworth } from "../math/filters.js";
import { clamp } from "../math/vector.js";
import type { Rig } from "../rig/rig.js";
import { measureOf, type Quantity } from "./quantities.js";
import { rowsAt, type Reading, type Row } from "./rows.js";
import { framesOf, MAX_SAMPLES, type TimeRange } from "./trajectory.js";

export interface AnalysisOptions extends TimeRange {
  /** Default: the rig's current one. */
  readonly clip?: string | null;
  /** The cutoff in Hz of a zero-phase Butterworth filter, which acts before any rate is taken. */
  readonly lowPass?: number;
}

/**
 * Measures a whole clip, on a copy of the pose with the rig's edits. The rows come quantity by quantity, in time order.
 */
export function analyse(rig: Rig, quantities: readonly Quantity[], options: AnalysisOptions = {}): Row[] {
  const { clip = rig.clip.value, lowPass } = checkFields(
    options,
    ["from", "to", "fps", "clip", "lowPass"],
    "the analysis's options",
  );
  const measures = checkList(quantities, "the quantities").map((quantity) => measureOf(rig, quantity));
  const { frames, fps, timeAt } = framesOf(rig.timelineOf(clip), options);
  if (lowPass !== undefined && checkPositive(lowPass, "lowPass") >= fps / 2)
    throw new RigError(`lowPass must be under half the sampling rate, which is ${Number(fps.toPrecision(5))} a second`);
  if (frames * measures.reduce((sum, { axes }) => sum + axes.length, 0) > MAX_SAMPLES)
    throw new RigError(
      `that is more than the ${MAX_SAMPLES} rows that an analysis holds; lower the fps or shorten the range`,
    );

  const sampler = rig.core.sampler(clip === null ? null : findClip(rig.core.model, clip, { file: rig.name }));
  const raw = measures.map((): (readonly number[])[] => []);
  for (let frame = 0; frame < frames; frame++) {
    const pose = sampler.poseAt(timeAt(frame));
    measures.forEach((measure, i) => raw[i].push(measure.read(pose, raw[i].at(-1))));
  }
  return measures.flatMap((measure, i) => {
    const channels = raw[i][0]
      .map((_, part) => raw[i].map((numbers) => numbers[part]))
      .map((own) => (lowPass === undefined ? own : zeroPhaseButterworth(own, lowPass, fps)));
    const least = channels.map((own) => own.reduce((a, b) => Math.min(a, b)));
    const readings = raw[i].map((_, frame): Reading => ({
      time: timeAt(frame),
      numbers: channels.map((own) => own[frame]),
    }));
    return readings.flatMap((own, frame) => {
      const first = clamp(frame - 1, 0, Math.max(0, frames - 3));
      return rowsAt(measure, readings.slice(first, first + 3), own, least);
    });
  });
}
