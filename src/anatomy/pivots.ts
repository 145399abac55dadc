import type { Model } from "../description/model.js";
import { commonAncestor } from "../description/queries.js";
import type { Limb } from "./limbs.js";

/** The node that turns a limb with all that hangs from it. In VirChor, that lies above the bone's own node. */
export function pivotOf(model: Model, { bone, children }: Limb): number {
  const { node } = model.bones[bone];
  const pivot = commonAncestor(model, [node, ...children.map((child) => model.bones[child.bone].joint)]);
  return pivot < 0 ? node : pivot;
}
