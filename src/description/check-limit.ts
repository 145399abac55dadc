import type { JointLimit } from "../math/joint-limit.js";
import { checkBetween, checkDirection, checkFields } from "./check-values.js";
import type { JointLimitDescription } from "./description.js";

export function checkLimit(limit: JointLimitDescription | null | undefined, owner: string): JointLimit | null {
  if (limit == null) return null;
  const what = `the limit of ${owner}`;
  checkFields(limit, ["axis", "min", "max", "swing"], what);
  const min = checkBetween(limit.min ?? -180, -180, 180, `min of ${what}`);
  return {
    axis: checkDirection(limit.axis ?? [0, 0, 1], `the axis of ${what}`),
    min,
    max: checkBetween(limit.max ?? 180, min, 180, `max of ${what}`),
    swing: checkBetween(limit.swing ?? 0, 0, 180, `swing of ${what}`),
  };
}
