import type { Limb } from "../surface/skeleton.js";

/** Bones that are closer along the skeleton than this many times their two radii press on each other in most poses. */
const REACH = 1.5;

/** Whether two limbs of one skeleton share a joint, or are so near along it that their flesh always meets. */
export function areNeighbours(a: Limb, b: Limb, radii: number): boolean {
  let between = 0;
  // A parent's index is below its child's, so the later one climbs until the two ways meet.
  for (let [low, high] = a.bone < b.bone ? [a, b] : [b, a]; between <= REACH * radii;) {
    if (high.siblings === low.siblings) return true;
    if (high.parent === low) return true;
    if (!high.parent) return false;
    high = high.parent;
    between += high.rest.length;
    if (high.bone < low.bone) [low, high] = [high, low];
  }
  return false;
}
