import { orient2d } from "robust-predicates";
import { clamp, cross, dot, lerp, subtract, type Vec2, type Vec3 } from "./vector.js";

/**
 * What two segments in a plane have in common: no point, one, or the two ends of a stretch that both cover.
 * Whether they meet is decided exactly, so touching and collinear segments need no tolerance.
 */
export function commonPoints(a: Vec2, b: Vec2, c: Vec2, d: Vec2): Vec2[] {
  const side = (from: Vec2, to: Vec2, point: Vec2): number =>
    orient2d(from[0], from[1], to[0], to[1], point[0], point[1]);
  const [sideA, sideB, sideC, sideD] = [side(c, d, a), side(c, d, b), side(a, b, c), side(a, b, d)];
  if (Math.sign(sideA) * Math.sign(sideB) > 0 || Math.sign(sideC) * Math.sign(sideD) > 0) return [];
  if (sideA === 0 && sideB === 0 && sideC === 0 && sideD === 0) {
    const order = (p: Vec2, q: Vec2): number => p[0] - q[0] || p[1] - q[1];
    const [own, other] = [[a, b].sort(order), [c, d].sort(order)];
    const [from, to] = [[own[0], other[0]].sort(order)[1], [own[1], other[1]].sort(order)[0]];
    return order(from, to) > 0 ? [] : order(from, to) === 0 ? [from] : order(a, b) < 0 ? [from, to] : [to, from];
  }
  const touching = [a, b, c, d][[sideA, sideB, sideC, sideD].indexOf(0)] as Vec2 | undefined;
  const fraction = sideA / (sideA - sideB);
  return [touching ?? [a[0] + fraction * (b[0] - a[0]), a[1] + fraction * (b[1] - a[1])]];
}

export function nearestOnSegment(point: Vec3, a: Vec3, b: Vec3): Vec3 {
  return lerp(a, b, clamp(fractionAlong(point, a, b), 0, 1));
}

function fractionAlong(point: Vec3, a: Vec3, b: Vec3): number {
  const span = subtract(b, a);
  return dot(subtract(point, a), span) / (dot(span, span) || 1);
}

/** The point on each segment that is nearest to the other. Parallel ones give the middle of their overlap. */
export function nearestPoints(a: Vec3, b: Vec3, c: Vec3, d: Vec3): [Vec3, Vec3] {
  const [u, v] = [subtract(b, a), subtract(d, c)];
  const normal = cross(u, v);
  const start =
    dot(normal, normal) > 1e-24 * dot(u, u) * dot(v, v)
      ? clamp(dot(cross(subtract(c, a), v), normal) / dot(normal, normal), 0, 1)
      : (clamp(fractionAlong(c, a, b), 0, 1) + clamp(fractionAlong(d, a, b), 0, 1)) / 2;
  const onSecond = nearestOnSegment(lerp(a, b, start), c, d);
  return [nearestOnSegment(onSecond, a, b), onSecond];
}
