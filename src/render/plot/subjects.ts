import type { Model } from "../../description/model.js";
import { memoised } from "../../math/memoised.js";
import type { Rig } from "../../rig/rig.js";

const namesIn = /* @__PURE__ */ memoised(
  ({ nodes, bones, controls }: Model) => new Set([...nodes, ...bones, ...controls].map(({ name }) => name)),
);

/**
 * Returns a test of whether a row or a sample measures something that the rig has at this moment: a node, a bone, a
 * control, or two of them named "A to B".
 */
export function subjectsOf(rig: Rig): (row: { readonly name: string }) => boolean {
  const names = namesIn(rig.core.model);
  const isPair = (name: string): boolean =>
    [...name.matchAll(/ to /g)].some(
      ({ 0: separator, index }) => names.has(name.slice(0, index)) && names.has(name.slice(index + separator.length)),
    );
  return ({ name }) => names.has(name) || isPair(name);
}
