import type { Model } from "./model.js";

/** The lists of a model whose entries have handles. */
export const KINDS = ["nodes", "bones", "controls"] as const;
export type Kind = (typeof KINDS)[number];

/**
 * For each node, bone or control of `other`, its index in `model`, or -1. They are matched by name. A bone that only
 * links a parent and a child is named after both, so it is matched by the child, and survives a change of parent.
 */
export function placesIn(model: Model, kind: Kind, other: Model): Int32Array {
  const isByTail = kind === "bones" && !other.hasOwnBones;
  const keysOf = (own: Model): (string | undefined)[] =>
    isByTail ? own.bones.map(({ tail }) => own.nodes[tail]?.name) : own[kind].map(({ name }) => name);
  const places: ReadonlyMap<string | undefined, number> =
    kind === "nodes" ? model.nodeIndex : new Map(keysOf(model).map((key, index) => [key, index]));
  return new Int32Array(keysOf(other).map((key) => places.get(key) ?? -1));
}
