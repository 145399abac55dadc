import { slerp } from "./quaternion.js";
import type { Placement } from "./transform.js";
import { lerp } from "./vector.js";

/** `weight` of the way from `base` to the parts that `toward` has. */
export function blend(base: Placement, toward: Partial<Placement>, weight: number): Placement {
  const { position, rotation, scale } = toward;
  return {
    position: position ? lerp(base.position, position, weight) : base.position,
    rotation: rotation ? slerp(base.rotation, rotation, weight) : base.rotation,
    scale: scale ? lerp(base.scale, scale, weight) : base.scale,
  };
}
