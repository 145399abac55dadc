import { HOST } from "../description/mounts.js";
import type { Limb } from "./limbs.js";

/** What the limbs are, as far as a skeleton's shape and names tell. Only the default body and the chains use it. */
export interface Anatomy {
  /** The longest path through the skeleton: for a person, from toe to finger. */
  readonly size: number;
  /** What lies between two forks of long limbs, such as the hips and the shoulders. */
  readonly trunk: ReadonlySet<Limb>;
  /** From the base of the neck to the crown. Empty where there is no head. */
  readonly head: readonly Limb[];
  /** Hip and collar bones, which lie across the body. */
  readonly girdles: ReadonlySet<Limb>;
  /** A number for each piece of the figure: the torso with the head, and each long limb with its digits. */
  readonly parts: ReadonlyMap<Limb | null, number>;
}

/** Of the host's limbs, or of those of one mounted rig. */
export function anatomyOf(all: readonly Limb[], mount = HOST): Anatomy {
  const limbs = all.filter((limb) => limb.mount === mount);
  const forks = new Set(limbs.map((limb) => limb.siblings));
  let size = 0;
  for (const fork of forks) {
    const [first, second] = fork.toSorted((a, b) => b.reach - a.reach);
    size = Math.max(size, first.reach + (second?.reach ?? 0));
  }
  const isLong = (limb: Limb): boolean => limb.reach > 0.2 * size;
  const longForks = new Set([...forks].filter((fork) => fork.filter(isLong).length >= 2));

  const belowFork = new Set<Limb | null>();
  const aboveFork = new Set<Limb | null>();
  for (const limb of limbs) if (longForks.has(limb.siblings) || belowFork.has(limb.parent)) belowFork.add(limb);
  for (const limb of limbs.toReversed()) {
    if (longForks.has(limb.siblings) || aboveFork.has(limb)) aboveFork.add(limb.parent);
  }
  const trunk = new Set(limbs.filter((limb) => belowFork.has(limb) && aboveFork.has(limb)));

  const head = headOf(limbs, trunk, isLong);
  const girdles = new Set<Limb>();
  for (const limb of trunk.size > 0 ? limbs : []) {
    if (!longForks.has(limb.siblings) || trunk.has(limb) || limb === head[0]) continue;
    // Some skeletons reach the shoulder in two bones.
    for (const candidate of [limb, limb.children[0]]) {
      if (candidate.children.length !== 1 || candidate.rest.length >= 0.31 * candidate.reach) break;
      girdles.add(candidate);
    }
  }

  const torso = new Set([...trunk, ...girdles, ...head]);
  const parts = new Map<Limb | null, number>();
  for (const limb of limbs) {
    const isOwnPart = limb.parent === null || (isLong(limb) && (torso.has(limb.parent) || limb.siblings.length > 1));
    parts.set(limb, torso.has(limb) ? 0 : isOwnPart ? limb.bone + 1 : parts.get(limb.parent)!);
  }
  return { size, trunk, head, girdles, parts };
}

/** By name; else the one short limb between the shoulders. */
function headOf(limbs: readonly Limb[], trunk: ReadonlySet<Limb>, isLong: (limb: Limb) => boolean): Limb[] {
  const chest = [...trunk].at(-1);
  const short = chest?.children.filter((limb) => !isLong(limb)) ?? [];
  const named = limbs.find((limb) => !trunk.has(limb) && /neck|head|skull/i.test(limb.name));
  const head = [];
  for (let limb = named ?? (short.length === 1 ? short[0] : undefined); limb;) {
    head.push(limb);
    limb = limb.children.toSorted((a, b) => b.reach - a.reach).at(0);
  }
  return head;
}
