import type { Overlap } from "./polygons.js";
import { nearestPoints } from "./segments.js";
import { add, cross, dot, lerp, magnitude, perpendicular, scaled, subtract, withLength, type Vec3 } from "./vector.js";

/** All points within `radius` of a segment. */
export interface Capsule {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly radius: number;
}

/** The point is midway between the two surfaces. Touching counts, with a depth of 0. */
export function capsuleOverlap(a: Capsule, b: Capsule): Overlap<Vec3> | null {
  const [onA, onB] = nearestPoints(a.from, a.to, b.from, b.to);
  const gap = subtract(onA, onB);
  const depth = a.radius + b.radius - magnitude(gap);
  if (depth < 0) return null;
  const [u, v] = [subtract(a.to, a.from), subtract(b.to, b.from)];
  // Where the axes themselves meet, the shortest way apart is across both.
  const axesMeet = magnitude(gap) <= 1e-12 * (magnitude(u) + magnitude(v));
  const normal = axesMeet ? perpendicular(withLength(magnitude(u) > 0 ? u : v, 1), cross(u, v)) : withLength(gap, 1);
  return { point: add(onB, scaled(normal, b.radius - depth / 2)), normal, depth };
}

/** Against all that lies at or below `level` along a unit `up`. The point is on that plane. */
export function groundOverlap({ from, to, radius }: Capsule, up: Vec3, level: number): Overlap<Vec3> | null {
  const lowest = lerp(from, to, (1 + Math.sign(dot(from, up) - dot(to, up))) / 2);
  const height = dot(lowest, up) - level;
  return height > radius
    ? null
    : { point: subtract(lowest, scaled(up, height)), normal: [...up], depth: radius - height };
}
