import { checkNumbers, checkRotation, checkVector, isArrayLike } from "../description/check-values.js";
import type { RotationLike, VectorLike } from "../description/description.js";
import type { Quat } from "../math/quaternion.js";
import { originOf, placementOf, type Mat4 } from "../math/transform.js";
import type { Vec3 } from "../math/vector.js";

/** A point as a list, or with named coordinates, as in a three.js `Vector3` or `Vector2`. */
type PointLike = VectorLike | { readonly x: number; readonly y: number; readonly z?: number };

/** A quaternion with named parts, as in a three.js `Quaternion`. */
interface NamedQuaternion {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly w: number;
}

/** What a target needs of a three.js `Object3D`. It is spelt out so that the main entry needs no three.js types. */
interface SceneObject {
  readonly matrixWorld: { readonly elements: ArrayLike<number> };
  updateWorldMatrix(updateParents: boolean, updateChildren: boolean): void;
}

/**
 * A point in the world: itself, the `position` of a transform such as a node's, a bone's `tail`, or the place of a
 * three.js object. It is copied when it is given or emitted, so to follow an object that moves, emit it again.
 */
export type Target =
  | PointLike
  | { readonly position: PointLike; readonly rotation?: RotationLike | NamedQuaternion }
  | { readonly tail: PointLike }
  | SceneObject;

export function pointOf(target: unknown, what: string): Vec3 {
  if (isSceneObject(target)) return originOf(worldMatrixOf(target, what));
  const { position, tail } = fieldsOf(target);
  const point = position ?? tail ?? target;
  const { x, y, z = 0 } = fieldsOf(point);
  return checkVector(x === undefined ? point : [x, y, z], what);
}

export function rotationOf(target: unknown): Quat {
  if (isSceneObject(target)) return placementOf(worldMatrixOf(target, "the target")).rotation;
  const { rotation } = fieldsOf(target);
  const { x, y, z, w } = fieldsOf(rotation);
  return checkRotation(w === undefined ? rotation : [x, y, z, w], "the target's rotation");
}

/** An object's named fields. Anything else, a list included, has none. */
function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null && !isArrayLike(value) ? (value as Record<string, unknown>) : {};
}

function isSceneObject(target: unknown): target is SceneObject {
  return typeof fieldsOf(target).updateWorldMatrix === "function";
}

/** An object's own `position` is in its parent's frame, and three.js refreshes its world matrix only when it draws. */
function worldMatrixOf(object: SceneObject, what: string): Mat4 {
  object.updateWorldMatrix(true, false);
  return checkNumbers(object.matrixWorld.elements, [16], `${what}'s world matrix`);
}
