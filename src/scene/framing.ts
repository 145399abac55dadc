import {
  add,
  boxOf,
  DEGREE,
  distance,
  dot,
  cross,
  lerp,
  scaled,
  subtract,
  withLength,
  type Vec3,
} from "../math/vector.js";
import { groundLevel, viewPlane, type Axis, type ViewPlane } from "../math/view.js";

/** From top to bottom, in degrees. */
export const FIELD_OF_VIEW = 30;

export interface Framing {
  readonly centre: Vec3;
  /** The diagonal of the box round what is shown. */
  readonly size: number;
  /** The camera stands `distance` from the centre, along `plane.toward`. */
  readonly plane: ViewPlane;
  readonly distance: number;
  /** The points that lie farthest out in the picture, from the centre. */
  readonly edges: readonly Vec3[];
}

/** A view from the front, a little to the right and above, that takes in all the points with `margin` to spare. */
export function frame(points: readonly Vec3[], upAxis: Axis, aspect: number, margin: number): Framing {
  const front = viewPlane("front", upAxis);
  const toward = withLength(add(front.toward, add(scaled(front.right, 0.65), scaled(front.up, 0.4))), 1);
  const right = withLength(cross(front.up, toward), 1);
  const plane = { right, up: cross(toward, right), toward };
  const seen = points.map((point) => [dot(point, plane.right), dot(point, plane.up), dot(point, toward)] as const);
  const middle = lerp(...boxOf(seen), 0.5);
  const size = distance(...boxOf(points)) || 1;
  const centre = add(scaled(right, middle[0]), add(scaled(plane.up, middle[1]), scaled(toward, middle[2])));
  const farthest = (way: Vec3): Vec3 =>
    points.reduce((a, b) => (dot(b, way) > dot(a, way) ? b : a), points[0] ?? centre);
  const edges = [right, plane.up]
    .flatMap((way) => [way, scaled(way, -1)])
    .map((way) => subtract(farthest(way), centre));
  return { centre, size, plane, edges, distance: Math.max(size, distanceToSee(points, centre, plane, aspect, margin)) };
}

/** How far from `centre` a camera must stand to have all the points in its picture. */
export function distanceToSee(
  points: readonly Vec3[],
  centre: Vec3,
  { right, up, toward }: ViewPlane,
  aspect: number,
  margin: number,
): number {
  const slope = Math.tan((FIELD_OF_VIEW / 2) * DEGREE) / (1 + margin);
  return points
    .map((point) => subtract(point, centre))
    .reduce(
      (most, way) =>
        Math.max(most, dot(way, toward) + Math.max(Math.abs(dot(way, right)) / aspect, Math.abs(dot(way, up))) / slope),
      0,
    );
}

export function groundUnder(points: readonly Vec3[], upAxis: Axis, size: number): number {
  return groundLevel(dot(boxOf(points)[0], viewPlane("front", upAxis).up), size);
}

/** The least of 1, 2, 5, 10, 20 and so on, either way, that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** A patch of grid on round coordinates, as short lines whose strength fades from 1 under `centre` to 0 at the rim. */
export function gridLines(
  centre: Vec3,
  upAxis: Axis,
  level: number,
  size: number,
): { ends: [Vec3, Vec3]; strength: number }[] {
  const { right, up, toward } = viewPlane("front", upAxis);
  const step = roundStep(size / 9);
  const reach = Math.ceil((1.1 * size) / step);
  const [x, y] = [right, toward].map((way) => dot(centre, way) / step);
  const pointAt = (i: number, j: number): Vec3 =>
    add(scaled(up, level), add(scaled(right, i * step), scaled(toward, j * step)));
  const lines = [];
  for (let column = -reach; column <= reach; column++) {
    for (let row = -reach; row <= reach; row++) {
      const [i, j] = [Math.round(x) + column, Math.round(y) + row];
      for (const [across, along] of [
        [1, 0],
        [0, 1],
      ]) {
        const strength = Math.max(0, 1 - ((i + across / 2 - x) ** 2 + (j + along / 2 - y) ** 2) / reach ** 2);
        lines.push({ ends: [pointAt(i, j), pointAt(i + across, j + along)] as [Vec3, Vec3], strength });
      }
    }
  }
  return lines;
}

/** Toward the main light, from over the viewer's left shoulder. */
export function lightDirection({ right, toward }: ViewPlane, upAxis: Axis): Vec3 {
  return withLength(add(viewPlane("front", upAxis).up, add(scaled(right, -0.35), scaled(toward, 0.7))), 1);
}
