import { checkDirection, checkFields } from "../description/check-values.js";
import type { VectorLike } from "../description/description.js";
import { transformDirection } from "../math/transform.js";
import { angleBetween, subtract, type Vec3 } from "../math/vector.js";
import type { Rig } from "../rig/rig.js";
import { constrain, type Constraint, type Followed } from "./constraint.js";
import { directionGoal } from "./goals.js";
import { jointsToAim } from "./joints.js";
import { solve } from "./least-squares.js";
import { ANGLE_TOLERANCE } from "./reach.js";
import type { Binding, Method } from "./solver.js";
import { pointOf, type Target } from "./targets.js";

export interface AimOptions {
  readonly node: string;
  readonly target: Followed<Target>;
  /** The direction that is to point, in the node's frame. Default: its pointing vector, else z, or x in a 2D rig. */
  readonly axis?: VectorLike;
  /** The topmost node that may turn. Default: the nearest articulation, or else the node alone. */
  readonly from?: string;
  /** From 0, the pose under it, to 1. */
  readonly weight?: Followed<number>;
}

export interface AimStatus {
  readonly reached: boolean;
  /** What the limits leave between the axis and the target, in degrees, at full weight. */
  readonly angle: number;
}

/** Keeps a node pointing at a target, as nearly as its limits or its controls' ranges allow. */
export function aim(rig: Rig, options: AimOptions): Constraint<AimStatus> {
  const { from } = checkFields(options, ["node", "target", "axis", "from", "weight"], "the aim's options");
  const node = rig.node(options.node);
  const axis = checkDirection(
    options.axis ?? rig.core.model.nodes[node.index].pointingVector ?? (rig.dimensions === 2 ? [1, 0, 0] : [0, 0, 1]),
    "the axis",
  );
  const method: Method<{ target: Vec3 }, AimStatus> = {
    isFlat: ({ target }) => !target[2] && !axis[2],
    solve(chain, { target }, start) {
      const posture = solve(chain, directionGoal(target, axis), start, 8);
      const { end, endFrame } = chain.reach(posture);
      const angle = angleBetween(transformDirection(endFrame, axis), subtract(target, end));
      return { posture, status: { reached: angle <= ANGLE_TOLERANCE, angle } };
    },
  };
  const top = from === undefined ? null : rig.node(from);
  const bind = (): Binding<{ target: Vec3 }, AimStatus> | null =>
    node.index < 0 || top?.index === -1
      ? null
      : { joints: jointsToAim(rig.core.model, node.index, top?.index ?? null), method };
  return constrain(
    rig,
    bind,
    { target: { given: options.target, check: (target) => pointOf(target, "the target") } },
    options.weight,
  );
}
