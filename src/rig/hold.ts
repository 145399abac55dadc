import type { PoseModel } from "../description/check-layers.js";
import { write } from "../stream/commit.js";
import type { RigState } from "./rig-state.js";

/** Sets some nodes and controls, which have been checked, in one write. */
export function hold(state: RigState, { nodes, controls }: PoseModel): void {
  if (state.lifetime.ended) throw new Error("cannot write after dispose()");
  const apply = (): void => {
    for (const [node, parts] of nodes) state.edit(node, ({ held }) => ({ held: { ...held, ...parts } }));
    for (const [control, value] of controls) state.heldValue$(control).slot.put(value);
  };
  write({ apply }, undefined);
}
