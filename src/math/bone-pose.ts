import { samePoint, type Vec3 } from "./vector.js";

/** A bone in world space. */
export interface BonePose {
  readonly head: Vec3;
  readonly tail: Vec3;
  readonly length: number;
  /** A unit vector. A bone shrunk to nothing keeps it; one that never had a length has `[0, 0, 0]`. */
  readonly direction: Vec3;
}

export function sameBone(a: BonePose, b: BonePose): boolean {
  return samePoint(a.tail, b.tail) && samePoint(a.head, b.head) && samePoint(a.direction, b.direction);
}
