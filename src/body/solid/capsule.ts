import type { Limb } from "../../anatomy/limbs.js";
import type { AllSides, Descriptor } from "../../description/description.js";
import type { BonePose } from "../../math/bone-pose.js";
import type { Capsule } from "../../math/capsules.js";
import { add, scaled } from "../../math/vector.js";
import { offsetsOf } from "./rings.js";

export interface Flesh {
  readonly descriptors: (bone: number) => AllSides<readonly Descriptor[]>;
  readonly distances: (bone: number) => AllSides<number>;
}

/**
 * A limb's mean thickness from its axis, in its own lengths: of its descriptors or, with none, of its thinner joint.
 */
export function radiusOf(limb: Limb, { descriptors, distances }: Flesh): number {
  const offsets = sidesOf(descriptors(limb.bone)).flatMap(offsetsOf);
  if (offsets.length > 0) return Math.max(0, mean(offsets.map(([, across]) => across)));
  const atHead = ({ bone, rest, parent }: Limb): number =>
    (mean(sidesOf(distances(bone))) * (rest.length + (parent?.rest ?? rest).length)) / 2;
  return [limb, ...limb.children].map(atHead).reduce((a, b) => Math.min(a, b)) / limb.rest.length;
}

/** It runs from the head to the tail. At a free tail, it ends where the body's cap does. */
export function capsuleOf(limb: Limb, { head, tail, length, direction }: BonePose, flesh: Flesh): Capsule {
  const radius = radiusOf(limb, flesh);
  if (limb.children.length > 0) return { from: head, to: tail, radius: radius * length };
  const lasts = sidesOf(flesh.descriptors(limb.bone)).map((side) => offsetsOf(side).at(-1) ?? [0, radius]);
  const apex = Math.max(1, Math.max(...lasts.map(([along]) => along)) + (lasts[0][1] + lasts[1][1]) / 2);
  const along = (fraction: number): Capsule["from"] => add(head, scaled(direction, fraction * length));
  return { from: along(Math.min(0, apex - radius)), to: along(apex - radius), radius: radius * length };
}

function sidesOf<T>({ left, right, front, back }: AllSides<T>): T[] {
  return [left, right, front, back].filter((side) => side !== undefined);
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
