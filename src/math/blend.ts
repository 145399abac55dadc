import { inverse, NO_ROTATION, product, slerp } from "./quaternion.js";
import type { Placement } from "./transform.js";
import { add, lerp, scaled, subtract, type Vec3 } from "./vector.js";

/** `weight` of the way from `base` to the parts that `toward` has. */
export function blend(base: Placement, toward: Partial<Placement>, weight: number): Placement {
  const { position, rotation, scale } = toward;
  return {
    position: position ? lerp(base.position, position, weight) : base.position,
    rotation: rotation ? slerp(base.rotation, rotation, weight) : base.rotation,
    scale: scale ? lerp(base.scale, scale, weight) : base.scale,
  };
}

/** Adds `weight` of the change from `reference` to `changed`. The turn is about the node's own axes. */
export function addChange(
  base: Placement,
  reference: Placement,
  changed: Partial<Placement>,
  weight: number,
): Placement {
  const { position, rotation, scale } = { ...reference, ...changed };
  const growth = (axis: number): number => (reference.scale[axis] === 0 ? 0 : scale[axis] / reference.scale[axis] - 1);
  return {
    position: add(base.position, scaled(subtract(position, reference.position), weight)),
    rotation:
      rotation === reference.rotation
        ? base.rotation
        : product(base.rotation, slerp(NO_ROTATION, product(inverse(reference.rotation), rotation), weight)),
    scale: base.scale.map((own, axis) => own * (1 + weight * growth(axis))) as unknown as Vec3,
  };
}
