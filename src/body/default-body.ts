// Proportions for a skeleton that brings none. They are fractions of the skeleton's size, set by eye on captures of
// people: a fraction of each bone's own length would give a thin spine and swollen thighs.

import type { Anatomy } from "../anatomy/anatomy.js";
import type { Limb } from "../anatomy/limbs.js";
import type { Descriptor } from "../description/description.js";
import { DEGREE } from "../math/vector.js";

const HEAD = { halfWidth: 0.046, halfHeight: 0.056, neck: 0.021 };
const TRUNK = { radius: 0.06, waist: 0.15 };
/** A limb thickens with the distance to its tip. */
const LIMB = { tip: 0.012, taper: 0.06, bulge: 0.14 };
/** The same, for a skeleton with no trunk: an arm alone, a tail, a machine. */
const LONE_LIMB = { tip: 0.035, taper: 0.03, mostPerBoneLength: 0.4 };

export interface Profile {
  /** Half the thickness, at a fraction of the way from head to tail. */
  radiusAt(fraction: number): number;
  /** Where to put descriptors, as such fractions. */
  readonly stations: readonly number[];
}

export function defaultProfiles(limbs: readonly Limb[], anatomy: Anatomy): Map<Limb, Profile> {
  const { size, trunk, head } = anatomy;
  const meanLength = limbs.reduce((sum, limb) => sum + limb.rest.length, 0) / limbs.length;
  const limbRadius = (toTip: number): number =>
    trunk.size > 0
      ? LIMB.tip * size + LIMB.taper * toTip
      : Math.min(LONE_LIMB.tip * size + LONE_LIMB.taper * toTip, LONE_LIMB.mostPerBoneLength * meanLength);
  const profiles = new Map<Limb, Profile>([...trunkProfiles([...trunk], size), ...headProfiles(head, size)]);
  const shares = new Map<Limb | null, number>();
  for (const limb of limbs) {
    // Fingers share the wrist's thickness.
    const isDigit = limb.reach < 0.2 * size && limb.parent !== null && !trunk.has(limb.parent);
    const share = (shares.get(limb.parent) ?? 1) * (isDigit ? Math.min(1, 1.9 / limb.siblings.length) : 1);
    shares.set(limb, share);
    if (profiles.has(limb)) continue;
    const bulge = limb.rest.length > 0.1 * size && !anatomy.girdles.has(limb) ? LIMB.bulge : 0;
    profiles.set(limb, {
      radiusAt: (at) =>
        share * limbRadius(limb.reach - at * limb.rest.length) * (1 + bulge * Math.sin(Math.PI * at ** 0.7)),
      stations: limb.children.length === 1 && !anatomy.girdles.has(limb) ? [0.3, 0.5, 0.7] : [0.3, 0.6, 0.9],
    });
  }
  return profiles;
}

function trunkProfiles(trunk: readonly Limb[], size: number): [Limb, Profile][] {
  const total = trunk.reduce((sum, limb) => sum + limb.rest.length, 0);
  let passed = 0;
  return trunk.map((limb) => {
    const from = passed;
    passed += limb.rest.length;
    const narrowing = (at: number): number => Math.sin((Math.PI * (from + at * limb.rest.length)) / total) ** 2;
    return [
      limb,
      {
        radiusAt: (at) => TRUNK.radius * size * (1 - TRUNK.waist * narrowing(at)),
        stations: limb.children.length === 1 ? [0.5] : [0.5, 0.9],
      },
    ];
  });
}

/** A neck, and an ellipse whose top half is the outline's cap. */
function headProfiles(head: readonly Limb[], size: number): [Limb, Profile][] {
  const halfHeight = HEAD.halfHeight * size;
  const centre = Math.min(halfHeight, 0.27 * (head[0]?.reach ?? 0));
  return head.map((limb) => {
    const radiusAt = (at: number): number => {
      const belowCentre = (limb.reach - at * limb.rest.length - centre) / halfHeight;
      return size * Math.max(HEAD.neck, HEAD.halfWidth * Math.sqrt(Math.max(0, 1 - belowCentre ** 2)));
    };
    const last = limb.children.length > 0 ? 5 / 6 : Math.max(0.1, 1 - centre / limb.rest.length);
    return [limb, { radiusAt, stations: [1, 2, 3, 4, 5].map((step) => (last * step) / 5) }];
  });
}

export function descriptorsOf(profile: Profile, length: number): Descriptor[] {
  return profile.stations.map((at) => descriptorAt(at, profile.radiusAt(at) / length));
}

/** The descriptor that ends `along` the bone from its head and `across` it, both in bone lengths. */
export function descriptorAt(along: number, across: number): Descriptor {
  return { angle: Math.atan2(across, along - 0.5) / DEGREE, length: Math.hypot(across, along - 0.5) };
}
