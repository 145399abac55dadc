import { findLimbs, type Limb } from "../anatomy/limbs.js";
import type { Model } from "../description/model.js";
import { boneIn } from "./bone-pose.js";
import { Pose } from "./pose.js";

/** The bones that carry flesh, measured in the model's rest pose. */
export function limbsOf(model: Model): Limb[] {
  const pose = new Pose(model);
  return findLimbs(
    model,
    model.bones.map((_, bone) => boneIn(pose, bone)),
  );
}
