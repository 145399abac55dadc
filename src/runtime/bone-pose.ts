// Bones, read straight from the world matrices.

import type { BonePose } from "../math/bone-pose.js";
import { withLength, type Vec3 } from "../math/vector.js";
import type { Pose } from "./pose.js";

// prettier-ignore
export function boneIn(pose: Pose, index: number): BonePose {
  const { node, joint, tail, vector } = pose.model.bones[index];
  const m = pose.transforms.matrices;
  pose.refreshMatrix(joint);
  // A tail is a child of the bone's node, so this brings that up to date too.
  pose.refreshMatrix(tail < 0 ? node : tail);
  const at = 16 * (joint & 0xffffff), frame = 16 * (node & 0xffffff);
  const headX = m[at + 12] + 0, headY = m[at + 13] + 0, headZ = m[at + 14] + 0;
  let tailX, tailY, tailZ;
  if (tail >= 0) {
    const end = 16 * (tail & 0xffffff);
    tailX = m[end + 12] + 0; tailY = m[end + 13] + 0; tailZ = m[end + 14] + 0;
  } else {
    const own = boneVector(pose, index);
    tailX = headX + (m[frame] * own[0] + m[frame + 4] * own[1] + m[frame + 8] * own[2]);
    tailY = headY + (m[frame + 1] * own[0] + m[frame + 5] * own[1] + m[frame + 9] * own[2]);
    tailZ = headZ + (m[frame + 2] * own[0] + m[frame + 6] * own[1] + m[frame + 10] * own[2]);
  }
  const x = tailX - headX, y = tailY - headY, z = tailZ - headZ, length = Math.sqrt(x * x + y * y + z * z);
  const direction: Vec3 = length > 0 ? [x / length + 0, y / length + 0, z / length + 0] : restDirection(m, frame, vector);
  return { head: [headX, headY, headZ], tail: [tailX, tailY, tailZ], length, direction };
}

/** A bone's vector in its node's frame, at the length that it was given. It is for a bone with no node at its tail. */
export function boneVector({ model, edits }: Pose, index: number): Vec3 {
  const { node, vector } = model.bones[index];
  const length = edits.size > 0 ? edits.get(node)?.vectorLengths[index] : undefined;
  return length === undefined ? vector : withLength(vector, length);
}

/** Where a bone that has no length would point, if it had one. */
function restDirection(m: Float64Array, frame: number, vector: Vec3): Vec3 {
  const along = (at: number): number => m[at] * vector[0] + m[at + 4] * vector[1] + m[at + 8] * vector[2];
  return withLength([along(frame), along(frame + 1), along(frame + 2)], 1);
}
