import { checkBoolean, checkFields, checkPositive, checkVector } from "../description/check-values.js";
import type { VectorLike } from "../description/description.js";
import { RigError } from "../description/errors.js";
import { inverse, product, turnBetween, type Quat } from "../math/quaternion.js";
import { placementOf } from "../math/transform.js";
import { distance, ZERO, type Vec3 } from "../math/vector.js";
import type { Rig } from "../rig/rig.js";
import { boneVector } from "../runtime/bone-pose.js";
import { constrain, type Constraint, type Followed } from "./constraint.js";
import { pointGoal } from "./goals.js";
import { jointsToReach } from "./joints.js";
import { solve } from "./least-squares.js";
import type { Binding, Method } from "./solver.js";
import { pointOf, rotationOf, type Target } from "./targets.js";
import { twoBone } from "./two-bone.js";

export interface ReachOptions {
  /** What is to reach: a node's origin, or else a bone's tail. */
  readonly node?: string;
  readonly bone?: string;
  /** A point in that node's frame, in place of its origin. */
  readonly offset?: VectorLike;
  readonly target: Followed<Target>;
  /** For two joints: the elbow or the knee bends toward this point. */
  readonly pole?: Followed<Target>;
  /** The topmost node that may move. Default: all of a machine's controls on the way, or a skeleton's limb. */
  readonly from?: string;
  /** Also turns the node to the target's `rotation`. */
  readonly orient?: boolean;
  /** From 0, the pose under it, to 1. */
  readonly weight?: Followed<number>;
  /** The distance that counts as reached. Default: a ten-thousandth of the chain's length. */
  readonly tolerance?: number;
}

/** How near the solution is, at full weight. Where the target is out of reach, it is the nearest that was found. */
export interface ReachStatus {
  readonly reached: boolean;
  readonly distance: number;
  /** From the target's rotation, in degrees. Without `orient`, 0. */
  readonly angle: number;
}

interface Wish {
  readonly target: { readonly position: Vec3; readonly rotation: Quat | null };
  readonly pole: Vec3 | null;
}

export const ANGLE_TOLERANCE = 0.01;

/** Inverse kinematics: keeps a point of a rig on a target, within the limits of its joints or controls. */
export function reach(rig: Rig, options: ReachOptions): Constraint<ReachStatus> {
  const { pole, from, tolerance } = checkFields(
    options,
    ["node", "bone", "offset", "target", "pole", "from", "orient", "weight", "tolerance"],
    "the reach's options",
  );
  const orient = checkBoolean(options.orient ?? false, "orient");
  if (tolerance !== undefined) checkPositive(tolerance, "the tolerance");
  const end = endOf(rig, options);
  const top = from === undefined ? null : rig.node(from);
  const settings = { orient, tolerance, hasPole: pole !== undefined };
  const bind = (): Binding<Wish, ReachStatus> | null => {
    const point = end();
    return point === null || top?.index === -1 ? null : bindReach(rig, point, top?.index ?? null, settings);
  };
  return constrain<Wish, ReachStatus>(
    rig,
    bind,
    {
      target: {
        given: options.target,
        check: (target) => ({ position: pointOf(target, "the target"), rotation: orient ? rotationOf(target) : null }),
      },
      pole: { given: pole, check: (value) => (pole === undefined ? null : pointOf(value, "the pole")) },
    },
    options.weight,
  );
}

/** A node, and a point in its frame. */
type Point = [node: number, offset: Vec3];

function bindReach(
  rig: Rig,
  [node, offset]: Point,
  top: number | null,
  { orient, tolerance, hasPole }: { orient: boolean; tolerance: number | undefined; hasPole: boolean },
): Binding<Wish, ReachStatus> {
  const found = jointsToReach(rig.core.model, node, offset, top);
  const hasTwoBones = found.turning.length === 2;
  if (hasPole && !hasTwoBones)
    throw new RigError(
      `a pole needs two joints of a skeleton, but this chain has ${found.turning.length || "controls"}; name the upper one with "from"`,
      { file: rig.name },
    );
  // A hand turns in its place, so it is no lever, but it is what takes the rotation.
  const turnsItself = orient && found.turning.length > 0 && !found.turning.includes(node);
  const joints = turnsItself ? { ...found, turning: [...found.turning, node] } : found;

  const method: Method<Wish, ReachStatus> = {
    isFlat: ({ target: { position, rotation }, pole }) =>
      !position[2] && !pole?.[2] && !offset[2] && !rotation?.[0] && !rotation?.[1],
    solve(chain, { target: { position, rotation }, pole }, start) {
      const isBeyond = !chain.slides && distance(chain.firstJoint, position) > chain.length;
      const restarts = isBeyond ? 2 : joints.controls.length > 0 ? 40 : 6;
      let first = hasTwoBones ? twoBone(chain, position, pole) : start;
      if (turnsItself)
        first = chain.turned(
          first,
          found.turning.length,
          product(inverse(placementOf(chain.reach(first).endFrame).rotation), rotation!),
        );
      const posture = solve(chain, pointGoal(position, chain.length, rotation), first, restarts);
      const { end, endFrame } = chain.reach(posture);
      const [gap, angle] = [
        distance(end, position),
        rotation ? turnBetween(rotation, placementOf(endFrame).rotation) : 0,
      ];
      return {
        posture,
        status: {
          reached: gap <= (tolerance ?? 1e-4 * chain.length) && angle <= ANGLE_TOLERANCE,
          distance: gap,
          angle,
        },
      };
    },
  };
  return { joints, method };
}

/** Returns what finds the point that is to reach, in the tree as it is then. That gives null once it is removed. */
function endOf(rig: Rig, options: ReachOptions): () => Point | null {
  if (
    (options.node === undefined) === (options.bone === undefined) ||
    (options.bone !== undefined && options.offset !== undefined)
  )
    throw new RigError("say what is to reach with either a node, which may have an offset, or a bone");
  if (options.node !== undefined) {
    const [node, offset] = [rig.node(options.node), checkVector(options.offset ?? ZERO, "the offset")];
    return () => (node.index < 0 ? null : [node.index, offset]);
  }
  const bone = rig.bone(options.bone!);
  return () => {
    if (bone.index < 0) return null;
    const { node, tail } = rig.core.model.bones[bone.index];
    return tail >= 0 ? [tail, ZERO] : [node, boneVector(rig.core.pose, bone.index)];
  };
}
