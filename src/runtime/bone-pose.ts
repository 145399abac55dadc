// Bones, read straight from the world matrices. A packed bone is ten numbers: its head, tail, direction and length.

import type { BonePose } from "../math/bone-pose.js";
import { withLength, type Vec3 } from "../math/vector.js";
import type { Pose } from "./pose.js";

const one = { index: new Int32Array(1), numbers: new Float64Array(10), isNew: new Uint8Array(1) };

export function boneIn(pose: Pose, index: number): BonePose {
  const { node, joint, tail } = pose.model.bones[index];
  pose.refreshMatrix(joint);
  // A tail is a child of the bone's node, so this brings that up to date too.
  pose.refreshMatrix(tail < 0 ? node : tail);
  one.index[0] = index;
  packBones(pose, one.index, one.numbers, one.isNew);
  return unpackBone(one.numbers, 0);
}

/**
 * Packs some bones, whose nodes' matrices must be up to date, one after another. `isNew` gets 1 for each that differs
 * from what `out` held. One loop over all of them lets the processor overlap their square roots and divisions.
 */
// prettier-ignore
export function packBones(pose: Pose, bones: Int32Array, out: Float64Array, isNew: Uint8Array): void {
  const { boneNodes, boneVectors: v } = pose.compiled, m = pose.transforms.matrices;
  for (let i = 0; i < bones.length; i++) {
    const own = 3 * (bones[i] & 0xffffff), tail = boneNodes[own + 2], o = 10 * (i & 0xffffff);
    const frame = 16 * (boneNodes[own] & 0xffffff), at = 16 * (boneNodes[own + 1] & 0xffffff);
    const headX = m[at + 12] + 0, headY = m[at + 13] + 0, headZ = m[at + 14] + 0;
    let tailX, tailY, tailZ;
    if (tail >= 0) {
      const end = 16 * (tail & 0xffffff);
      tailX = m[end + 12] + 0; tailY = m[end + 13] + 0; tailZ = m[end + 14] + 0;
    } else {
      const vector = boneVector(pose, bones[i]);
      tailX = headX + (m[frame] * vector[0] + m[frame + 4] * vector[1] + m[frame + 8] * vector[2]);
      tailY = headY + (m[frame + 1] * vector[0] + m[frame + 5] * vector[1] + m[frame + 9] * vector[2]);
      tailZ = headZ + (m[frame + 2] * vector[0] + m[frame + 6] * vector[1] + m[frame + 10] * vector[2]);
    }
    let x = tailX - headX, y = tailY - headY, z = tailZ - headZ;
    const squared = x * x + y * y + z * z, length = Math.sqrt(squared);
    let size = length;
    if (squared === 0) {
      // It points where it would if it had a length.
      x = m[frame] * v[own] + m[frame + 4] * v[own + 1] + m[frame + 8] * v[own + 2];
      y = m[frame + 1] * v[own] + m[frame + 5] * v[own + 1] + m[frame + 9] * v[own + 2];
      z = m[frame + 2] * v[own] + m[frame + 6] * v[own + 1] + m[frame + 10] * v[own + 2];
      size = x === 0 && y === 0 && z === 0 ? 1 : Math.sqrt(x * x + y * y + z * z) || 1;
    }
    x = x / size + 0; y = y / size + 0; z = z / size + 0;
    const isSame =
      out[o + 3] === tailX && out[o + 4] === tailY && out[o + 5] === tailZ &&
      out[o] === headX && out[o + 1] === headY && out[o + 2] === headZ &&
      out[o + 6] === x && out[o + 7] === y && out[o + 8] === z;
    isNew[i] = isSame ? 0 : 1;
    out[o] = headX; out[o + 1] = headY; out[o + 2] = headZ; out[o + 3] = tailX; out[o + 4] = tailY; out[o + 5] = tailZ;
    out[o + 6] = x; out[o + 7] = y; out[o + 8] = z; out[o + 9] = length;
  }
}

// prettier-ignore
export function unpackBone(packed: Float64Array, place: number): BonePose {
  const at = 10 * (place & 0xffffff);
  // All is read first: with no check between making a list and filling it, V8 does not clear it beforehand.
  const a = packed[at], b = packed[at + 1], c = packed[at + 2], d = packed[at + 3], e = packed[at + 4], f = packed[at + 5];
  const x = packed[at + 6], y = packed[at + 7], z = packed[at + 8], length = packed[at + 9];
  const head: Vec3 = [a, b, c], tail: Vec3 = [d, e, f], direction: Vec3 = [x, y, z];
  return { head, tail, length, direction };
}

/** A bone's vector in its node's frame, at the length that it was given. It is for a bone with no node at its tail. */
export function boneVector({ model, edits }: Pose, index: number): Vec3 {
  const { node, vector } = model.bones[index];
  const length = edits.size > 0 ? edits.get(node)?.vectorLengths[index] : undefined;
  return length === undefined ? vector : withLength(vector, length);
}
