import { cross, dot, UNIT_AXES, type Vec2, type Vec3 } from "./vector.js";

export const AXES = ["x", "y", "z"] as const;
export type Axis = (typeof AXES)[number];

export const VIEWS = ["front", "side", "top"] as const;
export type View = (typeof VIEWS)[number];

/** A picture's directions in the world. `toward` points at the viewer. */
export interface ViewPlane {
  readonly right: Vec3;
  readonly up: Vec3;
  readonly toward: Vec3;
}

const [X, Y, Z] = UNIT_AXES;

/** Right and up, for each up axis. A top view keeps the front view's right, and never mirrors. */
const PLANES: Record<Axis, Record<View, [Vec3, Vec3]>> = {
  x: { front: [Y, X], side: [Z, X], top: [Y, Z] },
  y: { front: [X, Y], side: [Z, Y], top: [X, [0, 0, -1]] },
  z: { front: [X, Z], side: [Y, Z], top: [X, Y] },
};

export function viewPlane(view: View, upAxis: Axis): ViewPlane {
  const [right, up] = PLANES[upAxis][view];
  return { right, up, toward: cross(right, up) };
}

export function project(plane: ViewPlane, point: Vec3): Vec2 {
  return [dot(point, plane.right) + 0, dot(point, plane.up) + 0];
}

/** The ground is at 0, unless a model's lowest point hangs well below that. Then it is a little under that point. */
export function groundLevel(lowest: number, size: number): number {
  return lowest > -0.05 * size ? 0 : lowest - 0.04 * size;
}
