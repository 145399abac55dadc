import { resolveSteps } from "../description/queries.js";
import { inverse, product, rotate } from "../math/quaternion.js";
import { applySteps } from "../math/steps.js";
import { IDENTITY, type Placement } from "../math/transform.js";
import { subtract, type Vec3 } from "../math/vector.js";
import { Underlying } from "./driver.js";
import type { Pose } from "./pose.js";

/**
 * What a clip's tracks must give a node for it to lie as it does in `pose`, with its controls as they are there.
 * A track comes before the node's steps. So where something after them has moved the node, they are taken back out.
 */
export function keyOf(pose: Pose, node: number): Placement {
  const { model, layers } = pose;
  const { steps } = model.nodes[node];
  if (steps.length === 0) return pose.local(node);
  const before = new Underlying(pose).beforeSteps(node);
  const isPosed = layers.some((layer) => layer.pose?.nodes.has(node));
  if (!pose.imposed(node) && !pose.editsOf(node).limit && !isPosed) return before;
  const local = pose.local(node);
  const stepped = applySteps(
    IDENTITY,
    resolveSteps(model, steps, (control) => pose.controlValue(control)),
  ).placement;
  const each = (valueOf: (axis: number) => number): Vec3 => [valueOf(0), valueOf(1), valueOf(2)];
  const rotation = product(local.rotation, inverse(stepped.rotation));
  const scale = each((axis) =>
    stepped.scale[axis] === 0 ? before.scale[axis] : local.scale[axis] / stepped.scale[axis],
  );
  const offset = rotate(
    rotation,
    each((axis) => scale[axis] * stepped.position[axis]),
  );
  return { position: subtract(local.position, offset), rotation, scale };
}
