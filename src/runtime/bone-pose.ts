// Bones, read straight from the world matrices.

import type { BonePose } from "../math/bone-pose.js";
import { withLength, type Vec3 } from "../math/vector.js";
import type { Pose } from "./pose.js";

export function boneIn(pose: Pose, index: number): BonePose {
  const { node, joint, tail } = pose.model.bones[index];
  pose.refreshMatrix(joint);
  // A tail is a child of the bone's node, so this brings that up to date too.
  pose.refreshMatrix(tail < 0 ? node : tail);
  const { matrices } = pose.transforms;
  const bone = tail < 0 ? boneAlongVector(pose, index) : boneBetween(matrices, 16 * joint + 12, 16 * tail + 12);
  return bone.length > 0 ? bone : withRestDirection(pose, index, bone);
}

/** From the point at `points[from]` to that at `points[to]`. With no length, its direction is zero. */
// prettier-ignore
export function boneBetween(points: Float64Array, from: number, to: number): BonePose {
  const headX = points[from] + 0, headY = points[from + 1] + 0, headZ = points[from + 2] + 0;
  const tailX = points[to] + 0, tailY = points[to + 1] + 0, tailZ = points[to + 2] + 0;
  const x = tailX - headX, y = tailY - headY, z = tailZ - headZ, length = Math.sqrt(x * x + y * y + z * z);
  const size = length || 1, alongX = x / size + 0, alongY = y / size + 0, alongZ = z / size + 0;
  const head: Vec3 = [headX, headY, headZ], tail: Vec3 = [tailX, tailY, tailZ], direction: Vec3 = [alongX, alongY, alongZ];
  return { head, tail, length, direction };
}

/** A bone's vector in its node's frame, at the length that it was given. It is for a bone with no node at its tail. */
export function boneVector({ model, edits }: Pose, index: number): Vec3 {
  const { node, vector } = model.bones[index];
  const length = edits.size > 0 ? edits.get(node)?.vectorLengths[index] : undefined;
  return length === undefined ? vector : withLength(vector, length);
}

const ends = new Float64Array(6);

function boneAlongVector(pose: Pose, index: number): BonePose {
  const { node, joint } = pose.model.bones[index];
  const [{ matrices }, vector] = [pose.transforms, boneVector(pose, index)];
  for (let axis = 0; axis < 3; axis++) {
    ends[axis] = matrices[16 * joint + 12 + axis];
    ends[3 + axis] = ends[axis] + rowTimes(matrices, 16 * node + axis, vector);
  }
  return boneBetween(ends, 0, 3);
}

/** A bone that has no length points where it would if it had one. */
function withRestDirection({ model, transforms }: Pose, index: number, { head, tail, length }: BonePose): BonePose {
  const { node, vector } = model.bones[index];
  const along = (axis: number): number => rowTimes(transforms.matrices, 16 * node + axis, vector);
  return { head, tail, length, direction: withLength([along(0), along(1), along(2)], 1) };
}

function rowTimes(matrices: Float64Array, row: number, vector: Vec3): number {
  return matrices[row] * vector[0] + matrices[row + 4] * vector[1] + matrices[row + 8] * vector[2];
}
