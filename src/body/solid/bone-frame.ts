import type { BoneModel } from "../../description/model.js";
import { isMirror, untransformDirection, type Mat4 } from "../../math/transform.js";
import { cross, magnitude, perpendicular, withLength, ZERO, type Vec3 } from "../../math/vector.js";
import { boneIn } from "../../runtime/bone-pose.js";
import type { Pose } from "../../runtime/pose.js";

/** A direction that is fixed in one node's frame, and where it points in the world. */
export class Carried {
  /** Not a unit vector. */
  readonly world: [number, number, number] = [NaN, NaN, NaN];
  private readonly local: Vec3;
  private readonly isMirroredAtRest: boolean;

  constructor(
    readonly node: number,
    atRest: Vec3,
    restMatrix: Mat4,
  ) {
    this.local = untransformDirection(restMatrix, atRest) ?? atRest;
    this.isMirroredAtRest = isMirror(restMatrix);
  }

  /** Returns whether it moved. It is an axis of turning, so a mirror reverses it and keeps left and right in order. */
  update(m: Float64Array): boolean {
    const { local, world } = this;
    const at = 16 * this.node;
    const sign = isMirror(m, at) === this.isMirroredAtRest ? 1 : -1;
    let moved = false;
    for (let i = 0; i < 3; i++) {
      const value = sign * (m[at + i] * local[0] + m[at + 4 + i] * local[1] + m[at + 8 + i] * local[2]);
      moved ||= value !== world[i];
      world[i] = value;
    }
    return moved;
  }
}

/** A bone's own axes in the world: `direction`, `left` and `front` are right-handed unit vectors. */
export class BoneFrame {
  head = ZERO;
  length = 0;
  direction = ZERO;
  left = ZERO;
  front = ZERO;
  /** The head, and then the way to the tail. */
  private readonly ends = new Float64Array(6).fill(NaN);

  constructor(
    readonly index: number,
    readonly bone: BoneModel,
    private readonly facing: Carried,
  ) {}

  /** Returns whether it moved. Until then it allocates nothing, since every bone is asked on every change. */
  update(pose: Pose, m: Float64Array): boolean {
    const { ends, facing } = this;
    const { node, joint, tail, vector } = this.bone;
    const given = tail < 0 ? pose.edits.get(node)?.vectorLengths[this.index] : undefined;
    const stretch = given === undefined ? 1 : given / magnitude(vector);
    let moved = facing.update(m);
    for (let i = 0, at = 16 * node; i < 3; i++, at++) {
      const head = m[16 * joint + 12 + i];
      const span =
        tail >= 0
          ? m[16 * tail + 12 + i] - head
          : stretch * (m[at] * vector[0] + m[at + 4] * vector[1] + m[at + 8] * vector[2]);
      moved ||= head !== ends[i] || span !== ends[3 + i];
      ends[i] = head;
      ends[3 + i] = span;
    }
    if (!moved) return false;
    const span: Vec3 = [ends[3], ends[4], ends[5]];
    this.head = [ends[0], ends[1], ends[2]];
    this.length = magnitude(span);
    this.direction =
      this.length > 0
        ? withLength(span, 1)
        : perpendicular(withLength(facing.world, 1), boneIn(pose, this.index).direction);
    this.front = perpendicular(this.direction, facing.world);
    this.left = cross(this.front, this.direction);
    return true;
  }
}
