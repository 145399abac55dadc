import { checkFields } from "../description/check-values.js";
import { magnitude, type Vec3 } from "../math/vector.js";
import { Bone } from "../rig/bone.js";
import { intoFrame, type RigNode } from "../rig/node.js";
import type { Rig } from "../rig/rig.js";
import { boneIn } from "../runtime/bone-pose.js";
import type { Pose } from "../runtime/pose.js";
import type { Numbers } from "./measure.js";

/** A node's name for its origin, or a bone for its tail. */
export type Spot = string | { readonly bone: string };

/** A spot that has been looked up. */
export type SpotHandle = RigNode | Bone;

export function findSpot(rig: Rig, spot: unknown): SpotHandle {
  return typeof spot === "object" && spot !== null
    ? rig.bone(checkFields(spot as { bone: string }, ["bone"], "a spot").bone)
    : rig.node(spot as string);
}

/** Returns the function that reads where a spot is: in the world, or in the frame of a node. */
export function bindPosition(spot: SpotHandle, frame: RigNode | null = null): (pose: Pose) => Vec3 {
  const { index } = spot;
  const inWorld: (pose: Pose) => Vec3 =
    spot instanceof Bone ? (pose) => boneIn(pose, index).tail : (pose) => pose.position(index);
  if (frame === null) return inWorld;
  const { name, index: frameIndex } = frame;
  return (pose) => intoFrame(name, pose.world(frameIndex).matrix, inWorld(pose));
}

export function speedOf(velocity: Numbers): number {
  return magnitude(velocity as Vec3);
}
