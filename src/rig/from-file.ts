import { checkExtent } from "../description/check-extent.js";
import { checkFinish } from "../description/check-finish.js";
import { checkRig } from "../description/check-rig.js";
import type { RigDescription } from "../description/description.js";
import { playbackOf } from "../runtime/playback.js";
import { Rig } from "./rig.js";

/**
 * `createRig` for what a reader gives, with the kernel and the checks that only a file needs.
 * Being here, they stay out of a bundle that reads no files.
 */
export function rigFromFile(description: RigDescription): Rig {
  const model = checkRig(description);
  checkFinish(model);
  checkExtent(model, (node) => description.nodes?.[model.nodes[node].declaredAt]?.line);
  return new Rig(model, playbackOf);
}
