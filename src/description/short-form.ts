import { checkAt, checkFields, checkName, checkVector, PROPERTIES } from "./check-values.js";
import type { BoneDescription, NodeDescription } from "./description.js";
import { show } from "./errors.js";

const BONE_FIELDS = ["name", "parent", "vector", "color", "width", "line"];
const SHORT_FORM_FIELDS = [...BONE_FIELDS, ...PROPERTIES, "interpolator", "steps", "limit"];
const LONG_FORM_FIELDS = [...BONE_FIELDS, "node", "joint", "tail"];

/** Gives each bone in the short form its node, at the tail of its parent bone. */
export function expandShortForm(
  nodes: readonly NodeDescription[],
  bones: readonly BoneDescription[],
  file?: string,
): { nodes: NodeDescription[]; bones: BoneDescription[] } {
  for (const [i, bone] of bones.entries()) {
    checkAt({ file, line: bone?.line }, () => {
      const what = `bone ${show(checkName(bone?.name, `the name of bones[${i}]`))}`;
      checkFields(bone, bone.node === undefined ? SHORT_FORM_FIELDS : LONG_FORM_FIELDS, what);
      if (bone.tail === undefined) checkVector(bone.vector, `the vector of ${what}`);
    });
  }
  const boneNamed = new Map(bones.map((bone) => [bone.name, bone]));
  const allNodes = [...nodes];
  const allBones = bones.map((bone): BoneDescription => {
    if (bone.node !== undefined) return bone;
    const { name, vector, color, width, line, rotation, scale, interpolator, steps, limit } = bone;
    const parentBone = bone.parent == null ? undefined : boneNamed.get(bone.parent);
    const parent = parentBone?.tail ?? parentBone?.node ?? bone.parent;
    allNodes.push({
      name,
      parent,
      position: bone.position ?? parentBone?.vector,
      rotation,
      scale,
      interpolator,
      steps,
      limit,
      line,
    });
    return { name, parent: parentBone?.name, node: name, vector, color, width, line };
  });
  return { nodes: allNodes, bones: allBones };
}
