import type { Schedule } from "../description/description.js";
import type { InterpolatorModel } from "../description/model.js";
import type { Placement } from "../math/transform.js";

/** An interpolator's inputs as they stand now. */
export interface Keyframing {
  readonly keys: readonly Partial<Placement>[];
  readonly schedule: Schedule;
  readonly stepwise: boolean;
  /** Whether `begin` was set by the user, so that it cannot be a file's way of parking the animation. */
  readonly started: boolean;
}

/**
 * The two keys, counted from 0, that lie `progress` of the way from key `ini` to key `end`, and the way between them.
 */
export function keysAround(
  { schedule: { ini, end }, stepwise }: Keyframing,
  progress: number,
): [from: number, to: number, fraction: number] {
  const direction = Math.sign(end - ini);
  const steps = progress * Math.abs(end - ini);
  const passed = Math.floor(steps);
  const from = ini - 1 + direction * passed;
  return stepwise || steps === passed ? [from, from, 0] : [from, from + direction, steps - passed];
}

export function interpolateWeights(
  keyframing: Keyframing,
  { keys }: InterpolatorModel,
  rest: readonly number[],
  progress: number,
): number[] {
  const [from, to, fraction] = keysAround(keyframing, progress);
  const [a, b] = [keys[from].weights ?? rest, keys[to].weights ?? rest];
  return a.map((weight, i) => weight + (b[i] - weight) * fraction);
}
