import type { Targets } from "../analysis/measure.js";
import type { Vec3 } from "../math/vector.js";
import type { Rig } from "../rig/rig.js";

/**
 * The selection after a click on a node or a bone. With `extend`, the click adds it or takes it out, unless it is the
 * last one selected.
 */
export function selectionAfter(selection: Targets, list: keyof Targets, name: string, extend: boolean): Targets {
  const { nodes = [], bones = [] } = extend ? selection : {};
  const own = { nodes, bones }[list];
  const others = own.filter((other) => other !== name);
  const leaves = own.includes(name) && nodes.length + bones.length > 1;
  return { nodes, bones, [list]: leaves ? others : [...others, name] };
}

/** The nodes' origins and the bones' tails. */
export function pointsOf(rig: Rig, { nodes = [], bones = [] }: Targets): Vec3[] {
  return [...nodes.map((name) => rig.node(name).value.position), ...bones.map((name) => rig.bone(name).value.tail)];
}
