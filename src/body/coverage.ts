// What stands for each piece of a rig in a picture or a file. The host and each mounted rig are decided apart, so that
// a skeleton keeps its body when it is given a sword, and a robot keeps its meshes when it is given a bare skeleton.

import type { Model } from "../description/model.js";
import { HOST, isMeshed, mountsOf } from "../description/mounts.js";
import { memoised } from "../math/memoised.js";
import { limbsOf } from "../runtime/rest-limbs.js";

/** Some pieces of a rig: `HOST`, or the index of a mount's node. */
export type Mounts = ReadonlySet<number>;

export interface Coverage {
  /** The pieces whose own meshes are shown. */
  readonly meshes: Mounts;
  /** The pieces that are shown by a thick-bone body. */
  readonly body: Mounts;
}

/** The pieces to which a body gives any flesh. */
export const fleshedMounts = /* @__PURE__ */ memoised(
  (model: Model): Mounts => new Set(limbsOf(model).map(({ mount }) => mount)),
);

/**
 * By default a piece shows its meshes, or its body if it has none. A body that is asked for replaces the meshes, except
 * those of a mounted rig that gets no flesh and would otherwise vanish.
 */
export function coverageOf(model: Model, wanted: { meshes?: boolean; body?: boolean } = {}): Coverage {
  const mounts = mountsOf(model);
  const isReplaced = (mount: number): boolean =>
    wanted.body === true && (mount === HOST || fleshedMounts(model).has(mount));
  const withMeshes = new Set(mounts.filter((_, node) => model.nodes[node].mesh !== null));
  const meshes = new Set(
    [...withMeshes].filter((mount) => wanted.meshes ?? (isMeshed(model, mount) && !isReplaced(mount))),
  );
  const candidates = [...new Set(mounts)].filter((mount) => wanted.body ?? !meshes.has(mount));
  return { meshes, body: new Set(candidates.filter((mount) => fleshedMounts(model).has(mount))) };
}

/** Those of a rig's nodes, or of anything else in their order, that belong to some pieces. */
export function nodesIn<T>(model: Model, mounts: Mounts, nodes: readonly T[]): T[] {
  return nodes.filter((_, node) => mounts.has(mountsOf(model)[node]));
}
