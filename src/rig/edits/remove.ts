import { CHANNELS } from "../../description/check-nodes.js";
import type { BoneDescription, NodeDescription, RigDescription } from "../../description/description.js";
import { RigError, show } from "../../description/errors.js";
import { renameTargets } from "../../description/rename.js";
import type { Pose } from "../../runtime/pose.js";
import { withoutMeshesOf } from "./remove-meshes.js";
import { carrierOf, endOfBones, namesWithin, withOwnSchedules } from "./subtrees.js";

/** Removes a node and all below it, with their bones and tracks, and the controls and meshes that only they used. */
export function removeNode(rig: RigDescription, pose: Pose, root: number): RigDescription {
  const { model } = pose;
  const gone = namesWithin(model, root);
  if (gone.size === model.nodes.length) {
    throw new RigError(`node ${show(model.nodes[root].name)} cannot be removed, since a rig needs at least one node`);
  }
  const nodes = withOwnSchedules(rig.nodes!, pose, root).filter(({ name }) => !gone.has(name));
  const removed = rig.nodes!.filter(({ name }) => gone.has(name));
  const idle = controlsOnlyOf(removed, nodes, rig);
  const unless = (names: ReadonlySet<string>) => (name: string) => (names.has(name) ? undefined : name);
  const touchesGone = ({ node, joint, tail }: BoneDescription): boolean =>
    [node, joint, tail].some((end) => gone.has(end!));
  const smaller = {
    ...rig,
    nodes,
    bones: rig.bones && withoutBones(rig.bones, touchesGone),
    controls: rig.controls?.filter(({ name }) => !idle.has(name)),
    clips: rig.clips?.map((clip) => renameTargets(clip, { node: unless(gone), control: unless(idle) })),
  };
  return withoutMeshesOf(removed, smaller, model);
}

/** Removes a bone and all below it, with the nodes that carry only them. */
export function removeBone(rig: RigDescription, pose: Pose, bone: number): RigDescription {
  const { model } = pose;
  const carrier = carrierOf(model, bone);
  if (carrier >= 0 && namesWithin(model, carrier).size < model.nodes.length) return removeNode(rig, pose, carrier);
  return { ...rig, bones: rig.bones!.toSpliced(bone, endOfBones(model, bone) - bone) };
}

/** The children of a bone that goes hang from its nearest ancestor that stays. `bones` has parents first. */
export function withoutBones(
  bones: readonly BoneDescription[],
  goes: (bone: BoneDescription) => boolean,
): BoneDescription[] {
  const heirs = new Map<unknown, BoneDescription["parent"]>();
  return bones.flatMap((bone) => {
    const parent = heirs.has(bone.parent) ? heirs.get(bone.parent) : bone.parent;
    if (!goes(bone)) return { ...bone, parent };
    heirs.set(bone.name, parent);
    return [];
  });
}

/** The controls that act on `removed` and on nothing that stays, neither themselves nor through a mimic. */
function controlsOnlyOf(
  removed: readonly NodeDescription[],
  kept: readonly NodeDescription[],
  { controls = [] }: RigDescription,
): Set<string> {
  const usedBy = ({ steps = [], textureSteps = [], tint }: NodeDescription): string[] =>
    [...steps, ...textureSteps]
      .flatMap(({ control }) => control ?? [])
      .concat(CHANNELS.flatMap((own) => tint?.[own] ?? []));
  const idle = new Set(removed.flatMap(usedBy));
  for (const { name, mimic } of controls) if (mimic && idle.has(name)) idle.add(mimic.control);
  for (const control of idle.size > 0 ? kept.flatMap(usedBy) : []) idle.delete(control);
  for (const { name, mimic } of controls) if (mimic && !idle.has(name)) idle.delete(mimic.control);
  return idle;
}
