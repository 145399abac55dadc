import type { Keyframing } from "../clip/interpolate.js";
import type { NodeModel } from "../description/model.js";
import type { JointLimit } from "../math/joint-limit.js";
import type { Placement } from "../math/transform.js";

/** All that users can change about one node. A pose is a pure function of these, the clip and the time. */
export interface NodeEdits {
  /** The node's own transformation, under any animation. */
  readonly rest: Placement;
  readonly keyframing: Keyframing | null;
  /** The distance from its parent, where a bone that ends here was given a length. */
  readonly reach: number | null;
  /** From `node.set`, over any animation. */
  readonly held: Partial<Placement> | null;
  readonly limit: JointLimit | null;
  /** Lengths given to bones whose vector is in this node's frame, by the bone's index. */
  readonly boneLengths: Readonly<Record<number, number | undefined>>;
}

export function initialEdits({ rest, interpolator, limit }: NodeModel): NodeEdits {
  const keyframing = interpolator && {
    keys: interpolator.keys.map((key) => key.placement),
    schedule: interpolator.schedule,
    stepwise: interpolator.stepwise,
    started: false,
  };
  return { rest, keyframing, reach: null, held: null, limit, boneLengths: {} };
}
