import { checkBoolean, checkFields } from "../../description/check-values.js";
import type { BoneDescription, RigDescription } from "../../description/description.js";
import { RigError, show } from "../../description/errors.js";
import type { Model } from "../../description/model.js";
import { isWithin } from "../../description/queries.js";
import { ZERO } from "../../math/vector.js";
import type { Pose } from "../../runtime/pose.js";
import { keepingWorld } from "./keep-world.js";
import { withoutBones } from "./remove.js";
import { carrierOf, endOfBones, namesWithin, withOwnSchedules } from "./subtrees.js";

export interface AttachOptions {
  /**
   * Leaves it where it is in the world, by changing its own transform, and its tracks and keys with it. By default it
   * keeps its local transform, and so jumps to the new parent.
   */
  readonly keepWorld?: boolean;
}

export function keepsWorld(options: AttachOptions): boolean {
  return checkBoolean(checkFields(options, ["keepWorld"], "the attachment's options").keepWorld ?? false, "keepWorld");
}

/** Gives a node another parent, or with -1 none. */
export function attachNode(
  rig: RigDescription,
  pose: Pose,
  node: number,
  parent: number,
  keepWorld: boolean,
): RigDescription {
  const { model } = pose;
  const [name, parentName] = [model.nodes[node].name, model.nodes[parent]?.name];
  if (parent === model.nodes[node].parent) return rig;
  if (parent >= 0 && isWithin(model, node, parent)) {
    const target = parent === node ? "itself" : `${show(parentName)}, which is below it`;
    throw new RigError(`node ${show(name)} cannot be attached to ${target}`);
  }
  const moved = {
    ...rig,
    nodes: withOwnSchedules(rig.nodes!, pose, node).map((own) =>
      own.name === name ? { ...own, parent: parentName } : own,
    ),
    bones: rig.bones && relinked(rig.bones, model, node, parentName),
  };
  return keepWorld ? keepingWorld(moved, pose, node, parent) : moved;
}

/** Hangs a bone from the tail of another, or with -1 from nothing. */
export function attachBone(
  rig: RigDescription,
  pose: Pose,
  bone: number,
  parent: number,
  keepWorld: boolean,
): RigDescription {
  const { model } = pose;
  const [own, above] = [model.bones[bone], parent < 0 ? null : model.bones[parent]];
  const refuse = (cause: string): never => {
    throw new RigError(
      `bone ${show(own.name)} cannot be attached to ${above ? show(above.name) : "nothing"}: ${cause}`,
    );
  };
  if (parent === own.parent) return rig;
  if (parent >= bone && parent < endOfBones(model, bone)) refuse("that would make a circle");
  if (own.tail >= 0 && !(above && above.tail >= 0))
    refuse("it runs between two nodes, and there is no node to start from");
  const carrier = carrierOf(model, bone);
  if (carrier < 0) refuse("it shares its nodes with other bones");
  const moved = attachNode(rig, pose, carrier, above ? (above.tail < 0 ? above.node : above.tail) : -1, keepWorld);
  const bones = moved.bones?.map((other) => (other.name === own.name ? { ...other, parent: above?.name } : other));
  if (keepWorld || own.tail >= 0) return { ...moved, bones };
  // Its head goes to its parent's tail, as in the short form. A position that was set would hide that.
  const { name } = model.nodes[carrier];
  const position = above && above.tail < 0 ? above.vector : ZERO;
  return {
    ...moved,
    bones,
    nodes: moved.nodes!.map((node) => (node.name === name ? { ...node, position } : node)),
    pose: {
      ...moved.pose,
      nodes: moved.pose?.nodes?.map((held) => (held.name === name ? { ...held, position: undefined } : held)),
    },
  };
}

/**
 * A bone that ends at the moved node now starts at its new parent. The topmost moved bones hang from the bone there.
 */
function relinked(
  bones: readonly BoneDescription[],
  model: Model,
  node: number,
  parent: string | undefined,
): BoneDescription[] {
  const { name } = model.nodes[node];
  const within = namesWithin(model, node);
  const moved = new Set(bones.filter((bone) => within.has(bone.tail ?? bone.node!)).map((bone) => bone.name));
  const above =
    parent === undefined
      ? undefined
      : (bones.find(({ tail }) => tail === parent) ??
        bones.find((bone) => bone.node === parent && bone.tail === undefined));
  const linked = bones.map((bone) => ({
    ...bone,
    ...(moved.has(bone.name) && !moved.has(bone.parent!) && { parent: above?.name }),
    ...(bone.tail === name && { node: parent, joint: undefined }),
  }));
  return withoutBones(linked, (bone) => bone.node === undefined);
}
