import { checkAt, checkNotNegative, checkNumbers, checkVector } from "./check-values.js";
import type { BoneDescription } from "./description.js";
import { RigError, show } from "./errors.js";
import type { Color } from "./mesh-description.js";
import type { BoneModel, Model, NodeModel } from "./model.js";
import { distinctNames, suggest } from "./names.js";
import { treeOrder } from "./tree-order.js";

export function checkBones(
  declared: readonly BoneDescription[],
  { name: file, nodes, nodeIndex }: Pick<Model, "name" | "nodes" | "nodeIndex">,
): BoneModel[] {
  return treeOrder(declared, "bone", file).items.map(({ item: bone, parent }) =>
    checkAt({ file, line: bone.line }, () => {
      const what = `bone ${show(bone.name)}`;
      const resolve = (role: string, name: string): number => {
        const index = nodeIndex.get(name);
        if (index !== undefined) return index;
        const nearest = suggest("node", String(name), nodeIndex.keys());
        throw new RigError(`the ${role} ${show(name)} of ${what} does not exist; ${nearest}`);
      };
      const node = resolve("node", bone.node!);
      const tail = bone.tail === undefined ? -1 : resolve("tail", bone.tail);
      if (tail >= 0 && (nodes[tail].parent !== node || bone.vector !== undefined)) {
        throw new RigError(`${what} needs either a vector, or a tail that is a child of its node`);
      }
      return {
        name: bone.name,
        parent,
        node,
        joint: bone.joint === undefined ? node : resolve("joint", bone.joint),
        tail,
        vector: tail >= 0 ? nodes[tail].rest.position : checkVector(bone.vector, `the vector of ${what}`),
        color:
          bone.color === undefined ? null : (checkNumbers(bone.color, [4], `the color of ${what}`) as unknown as Color),
        width: bone.width === undefined ? null : checkNotNegative(bone.width, `the width of ${what}`),
      };
    }),
  );
}

/** One bone for each parent and child, for a format that has none of its own. */
export function bonesBetween(nodes: readonly NodeModel[]): BoneModel[] {
  const bones: BoneModel[] = [];
  const endingAt = new Int32Array(nodes.length).fill(-1);
  nodes.forEach(({ name, parent: node, rest }, tail) => {
    if (node < 0) return;
    endingAt[tail] = bones.length;
    const own = `${nodes[node].name}/${name}`;
    bones.push({
      name: own,
      parent: endingAt[node],
      node,
      joint: node,
      tail,
      vector: rest.position,
      color: null,
      width: null,
    });
  });
  // Two can only get the same name if a node has a slash in its own, as in a/b + c and a + b/c.
  if (!nodes.some(({ name }) => name.includes("/"))) return bones;
  return distinctNames(bones.map(({ name }) => name)).map((name, bone) => ({ ...bones[bone], name }));
}
