import type { Model } from "../description/model.js";
import { isWithin } from "../description/queries.js";
import { distance, magnitude } from "../math/vector.js";
import type { NodeEdits } from "./node-edits.js";
import type { Pose } from "./pose.js";

export type EditNode = (node: number, change: (edits: NodeEdits) => Partial<NodeEdits>) => void;

/** Makes the edits that give a bone a length, or with null its own again. */
export function setBoneLength(model: Model, index: number, length: number | null, edit: EditNode): void {
  const { node, tail } = model.bones[index];
  if (tail < 0)
    edit(node, ({ vectorLengths }) => ({ vectorLengths: { ...vectorLengths, [index]: length ?? undefined } }));
  for (const carrier of tail < 0 ? nodesAtTail(model, index) : [tail]) {
    edit(carrier, ({ held }) => ({ boneLength: length, held: length === null ? held : withoutPosition(held) }));
  }
}

/** The length a bone was given, if any. */
export function givenLength(pose: Pose, index: number): number | undefined {
  const { node, tail } = pose.model.bones[index];
  return tail < 0 ? pose.editsOf(node).vectorLengths[index] : (pose.editsOf(tail).boneLength ?? undefined);
}

/** Above each child bone, the node that is moved by this bone's vector: in VirChor, a translation of its own. */
function nodesAtTail({ nodes, bones }: Model, index: number): number[] {
  const { node: own, vector } = bones[index];
  const carriers = [];
  // Bones are sorted depth first, so its descendants follow it without a gap.
  for (let child = index + 1; bones[child]?.parent >= index; child++) {
    if (bones[child].parent !== index) continue;
    let carrier = -1;
    for (let node = bones[child].joint; node >= 0 && !isWithin({ nodes }, node, own); node = nodes[node].parent) {
      if (distance(nodes[node].rest.position, vector) <= 1e-3 * magnitude(vector)) carrier = node;
    }
    if (carrier >= 0) carriers.push(carrier);
  }
  return carriers;
}

/** A position held by `node.set` would hide the new length. */
function withoutPosition(held: NodeEdits["held"]): NodeEdits["held"] {
  return held && Object.fromEntries(Object.entries(held).filter(([property]) => property !== "position"));
}
