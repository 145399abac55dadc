import type { Keyframing } from "../clip/interpolate.js";
import type { NodeModel } from "../description/model.js";
import type { JointLimit } from "../math/joint-limit.js";
import type { Placement } from "../math/transform.js";
import { sameData } from "../stream/same-data.js";

/** All that users can change about one node. A pose is a pure function of these, the clip and the time. */
export interface NodeEdits {
  /** The node's own transformation, under any animation. */
  readonly rest: Placement;
  readonly keyframing: Keyframing | null;
  /** The length given to a bone that ends at this node, which sets its distance from its parent. */
  readonly boneLength: number | null;
  /** From `node.set`, over any animation. */
  readonly held: Partial<Placement> | null;
  readonly limit: JointLimit | null;
  /** Lengths given to bones that end at no node, and whose vectors are in this node's frame. By the bone's index. */
  readonly vectorLengths: Readonly<Record<number, number | undefined>>;
}

export function initialEdits({ rest, interpolator, limit }: NodeModel): NodeEdits {
  const keyframing = interpolator && {
    keys: interpolator.keys.map((key) => key.placement),
    schedule: interpolator.schedule,
    stepwise: interpolator.stepwise,
    started: false,
  };
  return { rest, keyframing, boneLength: null, held: null, limit, vectorLengths: {} };
}

export function isUnedited(edits: NodeEdits, node: NodeModel): boolean {
  return edits.held === null && sameData(edits, initialEdits(node));
}
