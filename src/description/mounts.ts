// A mounted rig is part of its host's tree, but stays a thing of its own to whatever guesses from a rig's shape: a
// sword must not lengthen an arm, and a gripper must not make a person a machine.

import { memoised } from "../math/memoised.js";
import type { Model } from "./model.js";
import { isControlled } from "./queries.js";

/** Stands for the rig's own nodes, where the index of a mount's node is expected. */
export const HOST = -1;

/** For each node, the nearest mount at or above it, or `HOST`. */
export const mountsOf = /* @__PURE__ */ memoised(({ nodes }: Model): Int32Array => {
  const mounts = new Int32Array(nodes.length);
  nodes.forEach(({ parent, isMount }, node) => (mounts[node] = isMount ? node : parent < 0 ? HOST : mounts[parent]));
  return mounts;
});

/** Whether controls move the host, or one mounted rig. */
export function isMachine(model: Model, mount = HOST): boolean {
  return mountsOf(model).some((own, node) => own === mount && isControlled(model, node));
}

/** Whether the host, or one mounted rig, is shown by its meshes. One that lacks many mesh files would be scraps. */
export function isMeshed(model: Model, mount = HOST): boolean {
  const { nodes, meshes } = model;
  const mounts = mountsOf(model);
  const sizes = nodes.flatMap(({ mesh }, node) =>
    mesh === null || mounts[node] !== mount ? [] : meshes[mesh].primitives.length,
  );
  return sizes.filter(Boolean).length > (2 / 3) * sizes.length;
}
