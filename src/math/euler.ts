import { fromAxisAngle, product, type Quat } from "./quaternion.js";
import { IDENTITY, matrixOf } from "./transform.js";
import { DEGREE, UNIT_AXES } from "./vector.js";

export const EULER_ORDERS = ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"] as const;
export type EulerOrder = (typeof EULER_ORDERS)[number];

/**
 * Degrees about each axis in the order given, each about the axes that the ones before it left, as BVH lists them.
 * Of the many that give the rotation, it returns those nearest to `near`, so a series never jumps.
 */
export function eulerAngles(rotation: Quat, order: EulerOrder, near?: readonly number[]): number[] {
  const [i, j, k] = [...order].map((axis) => "xyz".indexOf(axis));
  const matrix = matrixOf({ ...IDENTITY, rotation });
  const at = (row: number, column: number): number => matrix[4 * column + row];
  const sign = (i + 1) % 3 === j ? 1 : -1;
  const cosine = Math.hypot(at(i, i), at(i, j));
  // Where the middle angle is square, the other two share an axis, and the first keeps its value.
  const first = cosine > 1e-7 ? Math.atan2(-sign * at(j, k), at(k, k)) : (near?.[0] ?? 0) * DEGREE;
  const [cos, sin] = [Math.cos(first), Math.sin(first)];
  const last = Math.atan2(sign * cos * at(j, i) + sin * at(k, i), cos * at(j, j) + sign * sin * at(k, j));
  const [a, b, c] = [first, Math.atan2(sign * at(i, k), cosine), last].map((angle) => angle / DEGREE + 0);
  if (!near) return [a, b, c];
  const [own, other] = [
    [a, b, c],
    [a + 180, 180 - b, c + 180],
  ].map((angles) => angles.map((angle, n) => unwrapped(angle, near[n])));
  const gap = (angles: number[]): number => Math.hypot(...angles.map((angle, n) => angle - near[n]));
  return gap(other) < gap(own) ? other : own;
}

/** The same angle, in degrees, within half a turn of `near`. */
export function unwrapped(angle: number, near = angle): number {
  return angle + 360 * Math.round((near - angle) / 360);
}

export function fromEulerAngles(angles: readonly number[], order: EulerOrder): Quat {
  return [...order].map((axis, i) => fromAxisAngle(UNIT_AXES["xyz".indexOf(axis)], angles[i])).reduce(product);
}
