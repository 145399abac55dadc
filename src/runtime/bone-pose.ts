import type { BoneModel } from "../description/model.js";
import type { BonePose } from "../math/bone-pose.js";
import { transformDirection, type Transform } from "../math/transform.js";
import { add, withLength, type Vec3 } from "../math/vector.js";
import type { Pose } from "./pose.js";

/** `end` is the world transform of the tail node or, for a bone with a vector, the length it was given. */
export function bonePose(
  bone: BoneModel,
  joint: Transform,
  frame: Transform,
  end: Transform | number | undefined,
): BonePose {
  const head = copy(joint.position);
  const tail =
    typeof end === "object"
      ? copy(end.position)
      : add(head, transformDirection(frame.matrix, end === undefined ? bone.vector : withLength(bone.vector, end)));
  const x = tail[0] - head[0], y = tail[1] - head[1], z = tail[2] - head[2]; // prettier-ignore
  const length = Math.sqrt(x * x + y * y + z * z);
  const direction: Vec3 =
    length > 0
      ? [x / length + 0, y / length + 0, z / length + 0]
      : withLength(transformDirection(frame.matrix, bone.vector), 1);
  return { head, tail, length, direction };
}

export function sameBone(a: BonePose, b: BonePose): boolean {
  return samePoint(a.tail, b.tail) && samePoint(a.head, b.head) && samePoint(a.direction, b.direction);
}

function samePoint(a: Vec3, b: Vec3): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
}

function copy(point: Vec3): Vec3 {
  return [point[0], point[1], point[2]];
}

/** Reads a bone straight from a pose, with no stream. */
export function boneIn(pose: Pose, index: number): BonePose {
  const bone = pose.model.bones[index];
  const end = bone.tail >= 0 ? pose.world(bone.tail) : pose.editsOf(bone.node).boneLengths[index];
  return bonePose(bone, pose.world(bone.joint), pose.world(bone.node), end);
}
