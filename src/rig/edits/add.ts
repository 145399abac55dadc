import { checkName, refuse } from "../../description/check-values.js";
import type { BoneDescription, NodeDescription } from "../../description/description.js";
import type { Model } from "../../description/model.js";
import { findNode } from "../../description/queries.js";
import { describeBone } from "../../runtime/describe.js";
import type { TreeEdit } from "../../runtime/edited-pose.js";

export function addNode(node: NodeDescription): TreeEdit {
  return (rig, { model }) => {
    checkNamed(node, "node");
    const parent = node.parent == null ? null : model.nodes[findNode(model, node.parent)].name;
    return { ...rig, nodes: [...rig.nodes!, { ...node, parent }] };
  };
}

/** In the short form, a bone that hangs from a node goes on from the bone that ends there, if one does. */
export function addBone(bone: BoneDescription): TreeEdit {
  return (rig, { model }) => {
    checkNamed(bone, "bone");
    const bones = listedBones(model);
    const isOnNode = bone.node === undefined && bone.parent != null && !bones.some(({ name }) => name === bone.parent);
    const parent = (isOnNode && bones.find(({ tail }) => tail === bone.parent)?.name) || bone.parent;
    return { ...rig, bones: [...bones, { ...bone, parent }] };
  };
}

/** Every bone, also of a rig whose description lists none. A rig that gains a bone of its own must list them all. */
export function listedBones(model: Model): BoneDescription[] {
  return model.bones.map((_, bone) => describeBone(model, bone));
}

function checkNamed(given: { readonly name: string }, kind: string): void {
  if (typeof given !== "object" || given === null || Array.isArray(given)) refuse(`a new ${kind}`, "an object", given);
  checkName(given.name, `the name of a new ${kind}`);
}
