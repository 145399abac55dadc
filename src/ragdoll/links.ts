// A rig as rigid links and the joints between them. Nothing here knows the physics engine.

import { anatomyOf } from "../anatomy/anatomy.js";
import type { Limb } from "../anatomy/limbs.js";
import { pivotOf } from "../anatomy/pivots.js";
import type { Model } from "../description/model.js";
import { HOST, mountsOf } from "../description/mounts.js";
import { commonAncestor, isControlled, isWithin, resolveSteps } from "../description/queries.js";
import type { JointLimit } from "../math/joint-limit.js";
import type { Quat } from "../math/quaternion.js";
import { applySteps, combine } from "../math/steps.js";
import { IDENTITY, type Placement } from "../math/transform.js";
import { Underlying } from "../runtime/driver.js";
import type { Pose } from "../runtime/pose.js";

export type LinkJoint =
  /** It follows the rig's own pose, and the limp links hang from it or hit it. */
  | { readonly kind: "animated" }
  | { readonly kind: "free" }
  | { readonly kind: "ball"; readonly limit: JointLimit; readonly rest: Quat }
  /** One step of its node, whose frame is the one after that step. */
  | { readonly kind: "control"; readonly step: number; readonly control: number };

export interface Link {
  readonly node: number;
  readonly parent: Link | null;
  readonly joint: LinkJoint;
}

export interface Linkage {
  /** Parents first. */
  readonly links: readonly Link[];
  /** The link that each node moves with. */
  readonly carriers: readonly (Link | null)[];
  readonly isLimp: (node: number) => boolean;
}

/** Fingers and toes would be too light beside a trunk to simulate well, so they keep their pose. */
const LEAST_REACH = 0.07;

/** `from` is the top of the part that goes limp, or null for all. `limitOf` is for the nodes of a skeleton. */
export function linkUp(
  model: Model,
  limbs: readonly Limb[],
  from: number | null,
  isPinned: boolean,
  limitOf: (node: number) => { limit: JointLimit; rest: Quat },
): Linkage {
  const inPart = (node: number): boolean => from === null || isWithin(model, from, node);
  // A rig that is mounted on the limp one keeps its shape, but for its controls.
  const mounts = mountsOf(model);
  const mount = from === null ? HOST : mounts[from];
  const own = limbs.filter((limb) => limb.mount === mount);
  const hasControls = model.nodes.some((_, node) => inPart(node) && mounts[node] === mount && isMoving(model, node));
  const { tops, turning } =
    hasControls || own.length === 0
      ? { tops: rootsOf(model), turning: new Set<number>() }
      : jointsOfSkeleton(model, own);
  if (from !== null && !hasControls && ![...turning].some(inPart)) turning.add(from);
  const links: Link[] = [];
  const carriers: (Link | null)[] = [];
  const limp: boolean[] = [];
  const simulated = new Set<number>();
  const add = (node: number, parent: Link | null, joint: LinkJoint): Link =>
    links[links.push({ node, parent, joint }) - 1];
  let ground: Link | undefined;

  model.nodes.forEach(({ parent, steps }, node) => {
    let link = carriers[parent] ?? null;
    const hangFrom = (): Link => link ?? (ground ??= add(-1, null, { kind: "animated" }));
    limp[node] = limp[parent] ?? false;
    if (inPart(node) && tops.has(node) && !isPinned && !limp[node]) {
      link = add(node, null, { kind: "free" });
    } else if (inPart(node) && turning.has(node)) {
      link = add(node, hangFrom(), { kind: "ball", ...limitOf(node) });
    } else if (inPart(node)) {
      steps.forEach(({ type, control }, step) => {
        // A control that moves two nodes, or that mimics, is worked by one joint only.
        if (control === null || type === "scale" || simulated.has(control) || !isFree(model, control)) return;
        simulated.add(control);
        link = add(node, hangFrom(), { kind: "control", step, control });
      });
    }
    limp[node] ||= link?.node === node;
    carriers[node] = limp[node] ? link : add(node, null, { kind: "animated" });
  });
  return { links, carriers, isLimp: (node) => limp[node] };
}

function isFree({ controls }: Model, control: number): boolean {
  return !controls[control].mimic && controls[control].min < controls[control].max;
}

function isMoving(model: Model, node: number): boolean {
  return isControlled(model, node) && model.nodes[node].steps.some(({ type }) => type !== "scale");
}

function rootsOf({ nodes }: Model): Set<number> {
  return new Set([...nodes.keys()].filter((node) => nodes[node].parent < 0));
}

/** A top carries one whole skeleton. Hip and collar bones stay with the trunk. */
function jointsOfSkeleton(model: Model, limbs: readonly Limb[]): { tops: Set<number>; turning: Set<number> } {
  const { size, girdles } = anatomyOf(limbs, limbs[0].mount);
  const starts = new Set(limbs.filter(({ parent }) => !parent).map(({ siblings }) => siblings));
  return {
    tops: new Set(
      [...starts].map((fork) =>
        commonAncestor(
          model,
          fork.flatMap((limb) => [pivotOf(model, limb), model.bones[limb.bone].joint]),
        ),
      ),
    ),
    turning: new Set(
      limbs.filter((limb) => limb.reach > LEAST_REACH * size && !girdles.has(limb)).map((limb) => pivotOf(model, limb)),
    ),
  };
}

/** Where a link is in the world. */
export function frameOf({ node, joint }: Link, pose: Pose): Placement {
  if (node < 0) return IDENTITY;
  if (joint.kind !== "control") return pose.world(node);
  const { model } = pose;
  const { parent, steps } = model.nodes[node];
  const taken = resolveSteps(model, steps.slice(0, joint.step + 1), (control) => pose.controlValue(control));
  return combine(
    parent < 0 ? IDENTITY : pose.world(parent),
    applySteps(new Underlying(pose).beforeSteps(node), taken).placement,
  );
}
