import { checkRotation, checkVector, isArrayLike } from "../description/check-values.js";
import type { RotationLike, VectorLike } from "../description/description.js";
import type { Quat } from "../math/quaternion.js";
import type { Vec3 } from "../math/vector.js";

/** A point in the world: itself, the `position` of a transform such as a node's, or a bone's `tail`. */
export type Target =
  VectorLike | { readonly position: VectorLike; readonly rotation?: RotationLike } | { readonly tail: VectorLike };

export function pointOf(target: unknown, what: string): Vec3 {
  const { position, tail } = (typeof target === "object" && !isArrayLike(target) ? (target ?? {}) : {}) as Record<
    string,
    unknown
  >;
  return checkVector(position ?? tail ?? target, what);
}

export function rotationOf(target: unknown): Quat {
  return checkRotation((target as { rotation?: unknown }).rotation, "the target's rotation");
}
