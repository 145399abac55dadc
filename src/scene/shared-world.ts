// How rigs with different up axes and units come to stand in one world.

import { lengthFactor, metresIn } from "../description/units.js";
import { matrixOf, multiply, type Mat4, type Placement } from "../math/transform.js";
import { add, dot, scaled, UNIT_AXES, type Vec3 } from "../math/vector.js";
import { viewPlane, type Axis } from "../math/view.js";

/** The conventions of a set of coordinates. A rig has these fields. */
export interface World {
  readonly up: Axis;
  /** The unit of length, or null where it is unknown. */
  readonly unit: string | null;
}

/** The world that some rigs share: the first one's up axis, and the first known unit. With no rig, y is up. */
export function sharedWorld(rigs: readonly World[]): World {
  return { up: rigs[0]?.up ?? "y", unit: rigs.find(({ unit }) => metresIn(unit))?.unit ?? null };
}

/**
 * The matrix from a rig's own world to the shared one. It stands the rig upright and facing the front, converts its
 * lengths if both units are known, and then applies `placement`.
 */
export function toSharedWorld(own: World, shared: World, placement: Placement): Mat4 {
  const [from, to] = [own, shared].map(({ up }) => viewPlane("front", up));
  const scale = lengthFactor(own.unit, shared.unit);
  const convert = (axis: Vec3): Vec3 =>
    (["right", "up", "toward"] as const).map((way) => scaled(to[way], scale * dot(axis, from[way]))).reduce(add);
  return multiply(matrixOf(placement), [...UNIT_AXES.flatMap((axis) => [...convert(axis), 0]), 0, 0, 0, 1]);
}
