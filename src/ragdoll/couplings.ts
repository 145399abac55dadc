// For each kind of joint: how the engine holds it, and how its result is read back as a local pose.

import { stepUnit } from "../description/queries.js";
import { widened } from "../ik/guess-limits.js";
import { unwrapped } from "../math/euler.js";
import { swingAndTwist, type JointLimit } from "../math/joint-limit.js";
import {
  fromAxisAngle,
  fromRotationVector,
  inverse,
  NO_ROTATION,
  product,
  rotate,
  turnFromTo,
  type Quat,
} from "../math/quaternion.js";
import { clamp, DEGREE, dot, magnitude, scaled, subtract, withLength, type Vec3 } from "../math/vector.js";
import type { Pose } from "../runtime/pose.js";
import { frameOf, type Link } from "./links.js";
import type { Coupling, Frame } from "./simulation.js";

const WIDEST_TILT = 70;
const X: Vec3 = [1, 0, 0];
const [ALONG_X, ABOUT_X, ABOUT_Y, ABOUT_Z] = [0, 3, 4, 5];

/** It keeps a flat rig in its plane. */
export function inPlane({ position }: Frame): Coupling {
  const frame = { position, rotation: NO_ROTATION };
  return { inParent: frame, inChild: frame, free: new Map([0, 1, ABOUT_Z].map((axis) => [axis, null])) };
}

export function ballJoint(
  link: Link & { joint: { kind: "ball" } },
  pose: Pose,
): Coupling & { read(parent: Frame, own: Frame): Quat } {
  const { position, rotation } = pose.world(link.node);
  const parentRotation = product(rotation, inverse(pose.local(link.node).rotation));
  const atRest = product(parentRotation, link.joint.rest);
  // A joint that started outside its limit would snap.
  const turn = product(inverse(atRest), rotation);
  const limit = widened(link.joint.limit, turn, 0);
  const { range, middle } = centred(limit.min, limit.max);
  const { side, lean } = squareFor(limit, pose.editsOf(link.node).limit !== null);
  const leaning = fromRotationVector(scaled(swingAndTwist(turn, limit.axis).swing, lean));
  const toAxis = turnFromTo(X, limit.axis);
  const inParent = [leaning, toAxis, fromAxisAngle(X, middle)].reduce(product, atRest);
  const inChild = product(rotation, toAxis);
  const now = product(inverse(inParent), inChild);
  const tiltAbout = (about: number): [number, [number, number]] => {
    const start = 2 * Math.atan(now[about - ABOUT_X] / now[3]);
    return [about, [Math.min(-side, start), Math.max(side, start)]];
  };
  const offset = product(inverse(frameOf(link.parent!, pose).rotation), parentRotation);
  return {
    inParent: { position, rotation: inParent },
    inChild: { position, rotation: inChild },
    free: new Map([[ABOUT_X, range], ...(side > 0 ? [ABOUT_Y, ABOUT_Z].map(tiltAbout) : [])]),
    read: (parent, own) => product(inverse(product(parent.rotation, offset)), own.rotation),
  };
}

/**
 * The engine bounds each way of tilting apart, which makes a square of a cone, and it shakes where a corner nears 180°.
 * Returns half that square's side in radians, and how far to lean it from rest toward the pose that it starts in.
 */
function squareFor({ min, max, swing }: JointLimit, isRigsOwn: boolean): { side: number; lean: number } {
  // The rig will clamp to its own limit, so the square must fit inside.
  if (isRigsOwn)
    return {
      side: Math.min(WIDEST_TILT * DEGREE, 2 * Math.asin(Math.sin((swing * DEGREE) / 2) / Math.SQRT2)),
      lean: 0,
    };
  const isHinge = max - min > 3 * swing;
  return isHinge
    ? { side: 0, lean: 1 }
    : { side: Math.min(swing, WIDEST_TILT) * DEGREE, lean: swing > WIDEST_TILT ? 0.5 : 0 };
}

/** `read` must follow it from step to step, to count whole turns. */
export function controlJoint(
  link: Link & { joint: { kind: "control" } },
  pose: Pose,
): Coupling & { read(parent: Frame, own: Frame): number } {
  const { model } = pose;
  const { control, step } = link.joint;
  const { type, axis } = model.nodes[link.node].steps[step];
  const { min, max } = model.controls[control];
  const [parent, own] = [frameOf(link.parent!, pose), frameOf(link, pose)];
  const start = pose.controlValue(control);
  const stretched = axis.map((part, i) => part * own.scale[i]) as unknown as Vec3;
  const way = withLength(type === "rotate" ? axis : stretched, 1);
  // Degrees, or lengths in the world, for each of the control's units.
  const rate = type === "rotate" ? 1 / stepUnit(model, type, control) : magnitude(stretched) || 1;
  const [low, high] = [min, max].map((end) => (end - start) * rate);
  const { range, middle } =
    type === "rotate"
      ? centred(low, high)
      : { range: [Math.max(low, -1e30), Math.min(high, 1e30)] as const, middle: 0 };
  const inChild = { position: own.position, rotation: product(own.rotation, turnFromTo(X, way)) };
  const offset = rotate(inverse(parent.rotation), subtract(own.position, parent.position));
  const turn = product(inverse(parent.rotation), own.rotation);
  let moved = 0;
  return {
    inParent: { ...inChild, rotation: product(inChild.rotation, fromAxisAngle(X, middle)) },
    inChild,
    free: new Map([[type === "rotate" ? ABOUT_X : ALONG_X, range]]),
    read(above, now) {
      const back = inverse(product(above.rotation, turn));
      if (type === "rotate") {
        const { twist } = swingAndTwist(product(back, now.rotation), way);
        moved = unwrapped(twist, moved);
      } else {
        moved = dot(
          way,
          rotate(back, subtract(subtract(now.position, above.position), rotate(above.rotation, offset))),
        );
      }
      return clamp(start + moved / rate, min, max);
    },
  };
}

/**
 * The engine measures a turn within ±180°, so a range is put round its middle, and a whole turn or more is no limit.
 */
function centred(min: number, max: number): { range: readonly [number, number] | null; middle: number } {
  const half = ((max - min) / 2) * DEGREE;
  return max - min < 359 ? { range: [-half, half], middle: (min + max) / 2 } : { range: null, middle: 0 };
}
