import { unwrapped } from "./euler.js";
import { fromAxisAngle, fromRotationVector, inverse, product, toRotationVector, type Quat } from "./quaternion.js";
import { clamp, DEGREE, dot, magnitude, withLength, type Vec3 } from "./vector.js";

/** How far a node may turn from its rest rotation, in degrees. */
export interface JointLimit {
  /** A unit vector in the node's frame. */
  readonly axis: Vec3;
  /** About the axis, within ±180. */
  readonly min: number;
  readonly max: number;
  /** How far the axis itself may tilt. At 0 the joint is a hinge. */
  readonly swing: number;
}

/** Splits a turn into a twist about a unit `axis`, in degrees, and then a swing, as a rotation vector. */
export function swingAndTwist(turn: Quat, axis: Vec3): { swing: Vec3; twist: number } {
  const along = dot([turn[0], turn[1], turn[2]], axis);
  const twist = (2 * Math.atan2(turn[3] < 0 ? -along : along, Math.abs(turn[3]))) / DEGREE;
  return { swing: toRotationVector(product(turn, fromAxisAngle(axis, -twist))), twist };
}

/** Clamps the swing and the twist. A rotation within the limit is returned as it is. */
export function withinLimit(rotation: Quat, rest: Quat, limit: JointLimit): Quat {
  const { swing, twist } = swingAndTwist(product(inverse(rest), rotation), limit.axis);
  const middle = (limit.min + limit.max) / 2;
  const nearest = unwrapped(twist, middle);
  const allowed = clamp(nearest, limit.min, limit.max);
  const tilt = Math.min(magnitude(swing), limit.swing * DEGREE);
  if (Math.abs(allowed - nearest) < 1e-9 && magnitude(swing) - tilt < 1e-11) return rotation;
  return product(rest, product(fromRotationVector(withLength(swing, tilt)), fromAxisAngle(limit.axis, allowed)));
}
