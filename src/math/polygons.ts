// Closed polygons in a plane, whose first point is not repeated at their end. They may be concave, and may cross
// themselves.

import { orient2d } from "robust-predicates";
import { commonPoints } from "./segments.js";
import type { Vec2 } from "./vector.js";

/** Where two shapes overlap. Moving the first by `depth` along `normal` leaves them only touching. */
export interface Overlap<Vector> {
  readonly point: Vector;
  readonly normal: Vector;
  readonly depth: number;
}

type Polygon = readonly Vec2[];

function edgesOf(polygon: Polygon): [Vec2, Vec2][] {
  return polygon.map((point, i) => [point, polygon[(i + 1) % polygon.length]]);
}

/** Above 0 where `point` is to the left of the way from `a` to `b`. */
function leftOf(a: Vec2, b: Vec2, point: Vec2): number {
  return -orient2d(a[0], a[1], b[0], b[1], point[0], point[1]);
}

/** By the nonzero rule, as outlines are filled. A point on the edge is inside. */
export function encloses(polygon: Polygon, point: Vec2): boolean {
  let winding = 0;
  for (const [a, b] of edgesOf(polygon)) {
    const side = leftOf(a, b, point);
    if (side === 0 && commonPoints(a, b, point, point).length > 0) return true;
    if (a[1] <= point[1] !== b[1] <= point[1] && side > 0 === a[1] < b[1]) winding += Math.sign(side);
  }
  return winding !== 0;
}

/** The first edge that a ray meets. `direction` is a unit vector, and the normal faces the ray. */
export function firstCrossing(
  polygon: Polygon,
  [x, y]: Vec2,
  [dx, dy]: Vec2,
): { distance: number; normal: Vec2 } | null {
  let first = null;
  for (const [a, b] of edgesOf(polygon)) {
    const [sideA, sideB] = [a, b].map((end) => dx * (end[1] - y) - dy * (end[0] - x));
    if (sideA === sideB || Math.sign(sideA) * Math.sign(sideB) > 0) continue;
    const [ex, ey] = [b[0] - a[0], b[1] - a[1]];
    const distance = ((a[0] - x) * ey - (a[1] - y) * ex) / (sideB - sideA);
    const scale = Math.sign(sideA - sideB) / Math.hypot(ex, ey);
    if (distance >= 0 && distance < (first?.distance ?? Infinity))
      first = { distance, normal: [ey * scale + 0, -ex * scale + 0] as const };
  }
  return first;
}

/** Whether they meet is exact. The normal and the depth are the shortest move that parts their convex hulls. */
export function polygonOverlap(a: Polygon, b: Polygon): Overlap<Vec2> | null {
  if (a.length === 0 || b.length === 0) return null;
  const others = edgesOf(b);
  const crossings = edgesOf(a).flatMap((edge) => others.flatMap((other) => commonPoints(...edge, ...other)));
  const shared = crossings.length > 0 ? crossings : encloses(b, a[0]) ? a : encloses(a, b[0]) ? b : null;
  if (!shared) return null;
  let shortest: Omit<Overlap<Vec2>, "point"> = { normal: [0, 1], depth: Infinity };
  for (const [polygon, way] of [
    [b, 1],
    [a, -1],
  ] as const) {
    for (const [from, to] of edgesOf(hullOf(polygon))) {
      const scale = way / Math.hypot(to[0] - from[0], to[1] - from[1]);
      const normal: Vec2 = [(to[1] - from[1]) * scale + 0, (from[0] - to[0]) * scale + 0];
      const depth = extent(b, normal, 1) + extent(a, normal, -1);
      if (depth < shortest.depth) shortest = { normal, depth };
    }
  }
  const middle = (way: Vec2): number => (extent(shared, way, 1) - extent(shared, way, -1)) / 2;
  const [nx, ny] = shortest.normal;
  const [out, aside] = [middle([nx, ny]), middle([-ny, nx])];
  return {
    point: [out * nx - aside * ny + 0, out * ny + aside * nx + 0],
    normal: shortest.normal,
    depth: shortest.depth === Infinity ? 0 : Math.max(0, shortest.depth),
  };
}

function extent(points: Polygon, [x, y]: Vec2, sign: number): number {
  return points.reduce((most, point) => Math.max(most, sign * (point[0] * x + point[1] * y)), -Infinity);
}

/** Counter-clockwise, by Andrew's monotone chain. */
function hullOf(points: Polygon): Vec2[] {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, sorted.toReversed()].flatMap((side) => {
    const chain: Vec2[] = [];
    for (const point of side) {
      while (chain.length > 1 && leftOf(chain.at(-2)!, chain.at(-1)!, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  });
}
