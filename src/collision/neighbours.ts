import type { Limb } from "../anatomy/limbs.js";

/** Bones that are closer along the skeleton than this many times their two radii press on each other in most poses. */
const REACH = 1.5;

/** Whether two limbs of one skeleton share a joint, or are so near along it that their flesh always meets. */
export function areNeighbours(a: Limb, b: Limb, radii: number): boolean {
  const most = REACH * radii;
  const nearA = jointsAbove(a, most);
  return [...jointsAbove(b, most)].some(([joint, distance]) => distance + (nearA.get(joint) ?? Infinity) <= most);
}

/** A limb's own two joints and those above it within a distance, each known by the list of limbs that start there. */
function jointsAbove(limb: Limb, most: number): Map<readonly Limb[], number> {
  const joints = new Map([limb.children, limb.siblings].map((joint) => [joint, 0]));
  for (let above = limb.parent, distance = 0; above && (distance += above.rest.length) <= most; above = above.parent)
    joints.set(above.siblings, distance);
  return joints;
}
