import { anatomyOf, type Anatomy } from "../anatomy/anatomy.js";
import type { Limb } from "../anatomy/limbs.js";
import { pivotOf } from "../anatomy/pivots.js";
import type { Model } from "../description/model.js";
import { HOST } from "../description/mounts.js";
import { isControlled } from "../description/queries.js";
import { swingAndTwist, type JointLimit } from "../math/joint-limit.js";
import { inverse, product, toRotationVector, type Quat } from "../math/quaternion.js";
import { untransformDirection } from "../math/transform.js";
import { across, add, angleAbout, DEGREE, dot, magnitude, withLength, ZERO, type Vec3 } from "../math/vector.js";
import type { Rig } from "../rig/rig.js";
import { Pose } from "../runtime/pose.js";
import { limbsOf } from "../runtime/rest-limbs.js";

const POSES_A_CLIP = 120;
/** Degrees that are allowed beyond what the clips do. */
const SLACK = 8;
/** How far an elbow or a knee bends from straight. */
const FULL_BEND = 145;

/**
 * Limits for a skeleton that brings none, by node: hinges for the elbows and knees that its clips bend one way, and
 * ball joints for the rest, wide enough for the clips. They are plausible, not anatomical.
 */
export function guessLimits(rig: Rig): Record<string, JointLimit> {
  const { model } = rig.core;
  const limbs = limbsOf(model).filter(({ mount }) => mount === HOST);
  const anatomy = anatomyOf(limbs);
  const rest = new Pose(model);
  const turns = turnsSeen(model);
  const limits = new Map<string, JointLimit>();
  for (const limb of limbs.toSorted((a, b) => a.reach - b.reach)) {
    const node = pivotOf(model, limb);
    const carriesAll = !limb.parent && limb.siblings.every((sibling) => pivotOf(model, sibling) === node);
    if (carriesAll || isControlled(model, node)) continue;
    const local = ({ rest: { direction } }: Limb): Vec3 =>
      withLength(untransformDirection(rest.world(node).matrix, direction) ?? direction, 1);
    const isMiddle = isLongLimb(limb, anatomy) && limb.parent && startsLongLimb(limb.parent, anatomy);
    const usual = usualSwing(limb, anatomy);
    const limit =
      (isMiddle && hingeFor(turns[node], local(limb), local(limb.parent))) ||
      (model.dimensions === 2
        ? { axis: [0, 0, 1] as const, min: -usual, max: usual, swing: 0 }
        : { axis: local(limb), min: -usual / 2, max: usual / 2, swing: usual });
    limits.set(
      model.nodes[node].name,
      turns[node].reduce((wider, turn) => widened(wider, turn), limit),
    );
  }
  return Object.fromEntries(limits);
}

/** Makes room for a turn from the rest rotation. */
export function widened(limit: JointLimit, turn: Quat, slack = SLACK): JointLimit {
  const { swing, twist } = swingAndTwist(turn, limit.axis);
  const tilt = magnitude(swing) / DEGREE;
  return {
    axis: limit.axis,
    min: Math.max(-180, Math.min(limit.min, twist - slack)),
    max: Math.min(180, Math.max(limit.max, twist + slack)),
    swing: Math.min(180, Math.max(limit.swing, tilt < 0.01 ? 0 : tilt + slack)),
  };
}

function isLongLimb(limb: Limb, { size, trunk, head, girdles }: Anatomy): boolean {
  return limb.rest.length > 0.06 * size && !trunk.has(limb) && !girdles.has(limb) && !head.includes(limb);
}

/** A thigh or an upper arm. */
function startsLongLimb(limb: Limb, anatomy: Anatomy): boolean {
  return isLongLimb(limb, anatomy) && !(limb.parent && isLongLimb(limb.parent, anatomy));
}

function usualSwing(limb: Limb, anatomy: Anatomy): number {
  const { trunk, head, girdles } = anatomy;
  if (trunk.has(limb)) return 60 / Math.max(2, trunk.size);
  if (head.includes(limb)) return 60 / Math.max(1.5, head.length);
  if (girdles.has(limb)) return 15;
  return startsLongLimb(limb, anatomy) ? 100 : 45;
}

/** Null unless the turns bend the bone about one axis, mostly one way, from a rest pose that is not square. */
function hingeFor(turns: readonly Quat[], bone: Vec3, parent: Vec3): JointLimit | null {
  const bends = turns.map((turn) => across(toRotationVector(turn), bone));
  const axis = withLength(bends.reduce(add, ZERO), 1);
  const [total, along] = [magnitude, (bend: Vec3) => dot(bend, axis)].map((size) =>
    bends.reduce((sum, bend) => sum + size(bend), 0),
  );
  const atRest = angleAbout(axis, parent, bone) / DEGREE;
  if (!(along > 0.9 * total && total > 4 * DEGREE * turns.length && Math.abs(atRest) < 45)) return null;
  return { axis, min: Math.min(0, -atRest), max: FULL_BEND - Math.max(0, atRest), swing: 0 };
}

/** For each node, its turns from rest over all the clips. */
function turnsSeen(model: Model): Quat[][] {
  const turns = model.nodes.map((): Quat[] => []);
  const pose = new Pose(model);
  for (const clip of model.clips) {
    pose.setClip(clip);
    for (let i = 0; i < POSES_A_CLIP; i++) {
      pose.setTime(clip.start + ((clip.duration - clip.start) * i) / (POSES_A_CLIP - 1));
      model.nodes.forEach(({ rest }, node) =>
        turns[node].push(product(inverse(rest.rotation), pose.local(node).rotation)),
      );
    }
  }
  return turns;
}
