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
  const tails = [...nodes.keys()].filter((i) => nodes[i].parent >= 0);
  const names = distinctNames(tails.map((tail) => `${nodes[nodes[tail].parent].name}/${nodes[tail].name}`));
  const endingAt = new Map(tails.map((tail, bone) => [tail, bone]));
  return tails.map((tail, i) => {
    const { parent: node, rest } = nodes[tail];
    const parent = endingAt.get(node) ?? -1;
    return { name: names[i], parent, node, joint: node, tail, vector: rest.position, color: null, width: null };
  });
}
