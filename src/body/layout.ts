import type { Limb } from "../anatomy/limbs.js";
import type { Sides } from "../description/description.js";
import type { Vec2 } from "../math/vector.js";
import type { ViewPlane } from "../math/view.js";
import { flatten, wedgeAngle } from "./flat-geometry.js";

/** A bone at a joint, seen from the joint: the parent points backwards. */
export interface Spoke {
  readonly bone: number;
  readonly isParent: boolean;
}

/** The gap between two neighbouring bones at a joint, counter-clockwise. It has one bisector point. */
export interface Wedge {
  readonly from: Spoke;
  readonly to: Spoke;
  /** The wedge's angle is taken within half a turn of this, so bones that cross do not flip it. */
  readonly usualAngle: number;
}

/** One move on the way counter-clockwise round an outline. */
export interface Step {
  readonly bone: number;
  readonly draw: "right joint" | "right side" | "tail cap" | "left side" | "left joint" | "head cap";
}

export interface Layout {
  /** For each bone that has a neighbour at its head. */
  readonly wedges: ReadonlyMap<number, { left: Wedge; right: Wedge }>;
  readonly outlines: readonly (readonly Step[])[];
}

/**
 * Decides once, in the rest pose, which bones are neighbours. `joins` says whether a limb shares its parent's outline.
 */
export function layOut(
  limbs: readonly Limb[],
  planeAt: (fork: readonly Limb[]) => ViewPlane,
  joins: (limb: Limb) => boolean,
): Layout {
  const wedges = new Map<number, { left: Wedge; right: Wedge }>();
  const after = new Map<Limb, Limb[]>();
  const starts: Limb[][] = [];
  for (const fork of new Set(limbs.map((limb) => limb.siblings))) {
    const { parent } = fork[0];
    const joined = sortAround(parent, fork.filter(joins), planeAt(fork), wedges);
    if (parent) after.set(parent, joined);
    else if (joined.length > 0) starts.push(joined);
    for (const limb of fork) if (!joins(limb)) starts.push([limb]);
  }
  return { wedges, outlines: starts.map((start) => walkAround(start, after)) };
}

export function spokeDirection([x, y]: Vec2, { isParent }: Spoke): Vec2 {
  return isParent ? [-x, -y] : [x, y];
}

/** A wedge's angle now, from the directions of its two spokes. */
export function openingOf({ from, to, usualAngle }: Wedge, direction: Vec2, onward: Vec2): number {
  // Measuring both of a pair's wedges from the same bone keeps their sum a full turn, even at an exact fold.
  return from.bone < to.bone
    ? wedgeAngle(direction, onward, usualAngle)
    : 2 * Math.PI - wedgeAngle(onward, direction, 2 * Math.PI - usualAngle);
}

/** Between two siblings, the distance is the mean of what each asks for on that side. */
export function wedgeDistance({ from, to }: Wedge, distancesOf: (bone: number) => Sides<number>): number {
  const fromSide = from.isParent ? null : distancesOf(from.bone).left;
  const toSide = to.isParent ? null : distancesOf(to.bone).right;
  return ((fromSide ?? toSide!) + (toSide ?? fromSide!)) / 2;
}

/** Sorts `children` counter-clockwise from `parent`, and records the wedges between them. */
function sortAround(
  parent: Limb | null,
  children: Limb[],
  plane: ViewPlane,
  wedges: Map<number, { left: Wedge; right: Wedge }>,
): Limb[] {
  const limbs = parent ? [parent, ...children] : children;
  if (limbs.length < 2) return children;
  const spokes = limbs.map((limb) => {
    const spoke = { bone: limb.bone, isParent: limb === parent };
    return { limb, spoke, direction: spokeDirection(flatten(limb.rest, plane).direction, spoke) };
  });
  const ring = spokes
    .map((entry, i) => ({ ...entry, angle: i === 0 ? 0 : wedgeAngle(spokes[0].direction, entry.direction, Math.PI) }))
    .sort((a, b) => a.angle - b.angle);
  const gaps = ring.map(({ spoke, angle }, i): Wedge => {
    const next = ring[(i + 1) % ring.length];
    const gap = (i + 1 < ring.length ? next.angle : 2 * Math.PI) - angle;
    // Two bones may bend fully either way, whatever their bend at rest.
    return { from: spoke, to: next.spoke, usualAngle: ring.length === 2 ? Math.PI : gap };
  });
  ring.forEach(({ spoke }, i) => !spoke.isParent && wedges.set(spoke.bone, { left: gaps[i], right: gaps.at(i - 1)! }));
  return ring.filter(({ spoke }) => !spoke.isParent).map(({ limb }) => limb);
}

/** Out along each bone's right side and back along its left. A wedge is drawn by the bone that follows it. */
function walkAround(start: readonly Limb[], after: ReadonlyMap<Limb, Limb[]>): Step[] {
  const steps: Step[] = [];
  const pending: (Limb | Step)[] = start.toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { bone } = next;
    if ("draw" in next) {
      steps.push(next);
      continue;
    }
    const children = after.get(next) ?? [];
    steps.push({ bone, draw: "right joint" }, { bone, draw: "right side" });
    const last = children.at(-1);
    pending.push(
      { bone, draw: "left side" },
      last ? { bone: last.bone, draw: "left joint" } : { bone, draw: "tail cap" },
    );
    for (const child of children.toReversed()) pending.push(child);
  }
  if (start.length === 1)
    steps.push({ bone: start[0].bone, draw: "left joint" }, { bone: start[0].bone, draw: "head cap" });
  return steps;
}
