// The thick-bone method in a plane, as pure functions. Left is counter-clockwise from a bone.

import type { Descriptor, Sides } from "../description/description.js";
import type { BonePose } from "../math/bone-pose.js";
import { DEGREE, type Vec2 } from "../math/vector.js";
import { project, type ViewPlane } from "../math/view.js";

export type Side = keyof Sides<unknown>;

/** A bone as a view shows it. */
export interface FlatBone {
  readonly head: Vec2;
  readonly tail: Vec2;
  /** A unit vector, even where the bone is seen end on. */
  readonly direction: Vec2;
  /** In the picture. */
  readonly span: number;
  /** In space. Widths follow this, so they do not shrink as a bone foreshortens. */
  readonly length: number;
}

export const CAP_STEPS = 6;

export function flatten(bone: BonePose, plane: ViewPlane): FlatBone {
  const [x, y] = project(plane, bone.direction);
  const seen = Math.hypot(x, y);
  return {
    head: project(plane, bone.head),
    tail: project(plane, bone.tail),
    direction: seen > 1e-9 ? [x / seen, y / seen] : [1, 0],
    span: bone.length * seen,
    length: bone.length,
  };
}

/** The point `along` the bone from its head and `across` it to the left. */
function pointAt({ head, direction: [x, y] }: FlatBone, along: number, across: number): Vec2 {
  return [head[0] + along * x - across * y, head[1] + along * y + across * x];
}

function offsetOf({ head, direction: [x, y] }: FlatBone, point: Vec2): [along: number, across: number] {
  const dx = point[0] - head[0];
  const dy = point[1] - head[1];
  return [dx * x + dy * y, dy * x - dx * y];
}

export function surfacePoint(bone: FlatBone, side: Side, { angle, length }: Descriptor): Vec2 {
  const along = bone.span * (0.5 + length * Math.cos(angle * DEGREE));
  const across = bone.length * length * Math.sin(angle * DEGREE);
  return pointAt(bone, along, side === "left" ? across : -across);
}

/** The descriptor whose surface point is `point`. The bone must have a length. */
export function descriptorTo(bone: FlatBone, side: Side, point: Vec2): Descriptor {
  const [along, across] = offsetOf(bone, point);
  const x = bone.span > 0 ? along / bone.span - 0.5 : 0;
  const y = (side === "left" ? across : -across) / bone.length;
  return { angle: Math.atan2(y, x) / DEGREE, length: Math.hypot(x, y) };
}

/** The counter-clockwise angle from one direction to another, in radians, within half a turn of `near`. */
export function wedgeAngle(from: Vec2, to: Vec2, near: number): number {
  const angle = Math.atan2(from[0] * to[1] - from[1] * to[0], from[0] * to[0] + from[1] * to[1]);
  return angle + 2 * Math.PI * Math.round((near - angle) / (2 * Math.PI));
}

/**
 * The point on the bisector of the wedge that opens counter-clockwise from `from` by `angle`. Halving the angle, rather
 * than adding two directions, has no special case at a straight joint or a full fold.
 * A `mitreLimit` above 1 moves the point out by up to that factor, to keep the limb's thickness.
 */
export function bisectorPoint(joint: Vec2, from: Vec2, angle: number, distance: number, mitreLimit: number): Vec2 {
  const cos = Math.cos(angle / 2);
  const sin = Math.sin(angle / 2);
  const reach = distance / Math.max(Math.abs(sin), 1 / mitreLimit);
  return [joint[0] + reach * (from[0] * cos - from[1] * sin), joint[1] + reach * (from[0] * sin + from[1] * cos)];
}

/** The points straight out from a bone's head, where it has no neighbour to share a bisector with. */
export function openJoint(bone: FlatBone, distances: Sides<number>): Sides<Vec2> {
  return {
    left: pointAt(bone, 0, distances.left * bone.length),
    right: pointAt(bone, 0, -distances.right * bone.length),
  };
}

/**
 * Rounds off one end of a bone, between the outline's last point on each side, with two quarter ellipses.
 * They meet on the bone's axis: at its end, or past it where less would be flatter than a half circle.
 */
export function cap(bone: FlatBone, end: "head" | "tail", from: Vec2, to: Vec2): Vec2[] {
  const [fromAlong, fromAcross] = offsetOf(bone, from);
  const [toAlong, toAcross] = offsetOf(bone, to);
  const radius = (Math.abs(fromAcross) + Math.abs(toAcross)) / 2;
  const apex =
    end === "tail"
      ? Math.max(bone.span, Math.max(fromAlong, toAlong) + radius)
      : Math.min(0, Math.min(fromAlong, toAlong) - radius);
  return Array.from({ length: 2 * CAP_STEPS - 1 }, (_, i) => {
    const turn = ((i + 1) / CAP_STEPS) * (Math.PI / 2);
    const [along, across] = i < CAP_STEPS ? [fromAlong, fromAcross] : [toAlong, toAcross];
    return pointAt(bone, along + (apex - along) * Math.sin(turn), across * Math.abs(Math.cos(turn)));
  });
}
