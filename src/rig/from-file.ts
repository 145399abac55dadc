import { checkExtent } from "../description/check-extent.js";
import { checkRig } from "../description/check-rig.js";
import { checkSurfaces } from "../description/check-surfaces.js";
import type { RigDescription } from "../description/description.js";
import { Rig } from "./rig.js";

/**
 * `createRig` for what a reader gives, with the checks that only a file needs.
 */
export function rigFromFile(description: RigDescription): Rig {
  const model = checkRig(description);
  checkSurfaces(model);
  checkExtent(model, (node) => description.nodes?.[model.nodes[node].declaredAt]?.line);
  return new Rig(model);
}
