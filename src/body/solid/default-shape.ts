import { anatomyOf } from "../../anatomy/anatomy.js";
import { limbsByMount } from "../../anatomy/limbs.js";
import type { Descriptor } from "../../description/description.js";
import { cross, dot, magnitude } from "../../math/vector.js";
import type { BodySettings } from "../body-settings.js";
import { defaultProfiles, descriptorsOf } from "../default-body.js";
import { initialShapes, type BoneShape } from "../initial-shape.js";
import { shapeBranches } from "./branch-shape.js";
import type { Armature } from "./topology.js";

type GivenDescriptors = ReturnType<BodySettings["descriptors"]>;

/** A trunk's depth, against its width. */
const TRUNK_DEPTH = 0.78;
/** Between a neck and a collar bone, a branch fills in more than the two take up. */
const SHOULDER_SLOPE = 1.45;
/** A full ring would stand up in a point where the arm hangs down. */
const SHOULDER_WIDTH = 0.75;

/** The flat body's defaults, by bone, with a trunk that is wider than deep and branches that run smoothly into it. */
export function defaultShapes(armature: Armature, given: GivenDescriptors): Map<number, BoneShape> {
  return new Map(
    [...limbsByMount(armature.limbs)].flatMap(([mount, limbs]) => [
      ...shapesOfOneRig({ ...armature, limbs }, mount, given),
    ]),
  );
}

function shapesOfOneRig(armature: Armature, mount: number, given: GivenDescriptors): Map<number, BoneShape> {
  const { limbs } = armature;
  const anatomy = anatomyOf(limbs, mount);
  const { trunk, girdles, head } = anatomy;
  const profiles = defaultProfiles(limbs, anatomy);
  const flat = initialShapes(limbs, anatomy, armature, given);
  const branches = shapeBranches(armature, trunk, (_, direction, beside) => {
    const reaches = beside.map((limb) => {
      const isParent = beside.some(({ parent }) => parent === limb);
      const radius = profiles.get(limb)!.radiusAt(isParent ? 1 : 0);
      if (beside.length > 2) return radius * (trunk.has(limb) ? TRUNK_DEPTH : 1);
      const isAhead = dot(direction, limb.rest.direction) > 0 !== isParent;
      return isAhead ? radius / Math.max(0.3, magnitude(cross(direction, limb.rest.direction))) : radius;
    });
    return (
      reaches.reduce((a, b) => Math.max(a, b)) * (beside.length === 2 && beside.includes(head[0]) ? SHOULDER_SLOPE : 1)
    );
  });

  return new Map(
    limbs.map((limb) => {
      const { bone, parent, siblings, children, rest } = limb;
      const own = flat.get(bone)!;
      if ([limb, parent, ...siblings].some((near) => near && given.has(near.bone))) return [bone, own];
      const profile = profiles.get(limb)!;
      const [from, to] = branches.clear.get(limb)!;
      const clear = girdles.has(limb) ? [] : profile.stations.filter((at) => at >= from && at <= to);
      const stations = clear.length === 0 && children.length === 0 ? profile.stations.slice(-1) : clear;
      const thick = (factor: number): Descriptor[] =>
        descriptorsOf({ stations, radiusAt: (at) => factor * profile.radiusAt(at) }, rest.length);
      const isShoulder = parent?.parent && girdles.has(parent) && !girdles.has(limb);
      const width = own.distances.left * (isShoulder ? SHOULDER_WIDTH : 1);
      const depth = trunk.has(limb) ? { front: TRUNK_DEPTH * width, back: TRUNK_DEPTH * width } : {};
      return [
        bone,
        {
          descriptors: {
            left: thick(1),
            right: thick(1),
            ...(trunk.has(limb) && { front: thick(TRUNK_DEPTH), back: thick(TRUNK_DEPTH) }),
          },
          distances:
            branches.distances.get(limb) ??
            (isShoulder ? { left: width, right: width } : { ...own.distances, ...depth }),
        },
      ];
    }),
  );
}
