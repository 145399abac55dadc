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
  let x = tailX - headX, y = tailY - headY, z = tailZ - headZ;
  const length = Math.sqrt(x * x + y * y + z * z);
  let size = length;
  if (length === 0) {
    // It points where it would if it had a length.
    x = m[frame] * vector[0] + m[frame + 4] * vector[1] + m[frame + 8] * vector[2];
    y = m[frame + 1] * vector[0] + m[frame + 5] * vector[1] + m[frame + 9] * vector[2];
    z = m[frame + 2] * vector[0] + m[frame + 6] * vector[1] + m[frame + 10] * vector[2];
    size = Math.sqrt(x * x + y * y + z * z) || 1;
  }
  x = x / size + 0; y = y / size + 0; z = z / size + 0;
  const head: Vec3 = [headX, headY, headZ], end: Vec3 = [tailX, tailY, tailZ], direction: Vec3 = [x, y, z];
  return { head, tail: end, length, direction };
}

/** A bone's vector in its node's frame, at the length that it was given. It is for a bone with no node at its tail. */
export function boneVector({ model, edits }: Pose, index: number): Vec3 {
  const { node, vector } = model.bones[index];
  const length = edits.size > 0 ? edits.get(node)?.vectorLengths[index] : undefined;
  return length === undefined ? vector : withLength(vector, length);
}
