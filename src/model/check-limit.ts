import type { JointLimit } from "../math/joint-limit.js";
import { magnitude, withLength } from "../math/vector.js";
import { checkBetween, checkFields, checkVector, refuse } from "./check-values.js";
import type { JointLimitDescription } from "./description.js";

export function checkLimit(limit: JointLimitDescription | null | undefined, owner: string): JointLimit | null {
  if (limit == null) return null;
  const what = `the limit of ${owner}`;
  checkFields(limit, ["axis", "min", "max", "swing"], what);
  const axis = checkVector(limit.axis ?? [0, 0, 1], `the axis of ${what}`);
  if (magnitude(axis) === 0) refuse(`the axis of ${what}`, "a direction", axis);
  const min = checkBetween(limit.min ?? -180, -180, 180, `min of ${what}`);
  return {
    axis: Math.abs(magnitude(axis) - 1) < 1e-12 ? axis : withLength(axis, 1),
    min,
    max: checkBetween(limit.max ?? 180, min, 180, `max of ${what}`),
    swing: checkBetween(limit.swing ?? 0, 0, 180, `swing of ${what}`),
  };
}
