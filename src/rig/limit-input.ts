import type { JointLimit } from "../math/joint-limit.js";
import { checkLimit } from "../model/check-limit.js";
import type { JointLimitDescription } from "../model/description.js";
import { show } from "../model/errors.js";
import { Input } from "../stream/input.js";
import { sameData } from "../stream/same-data.js";
import type { NodeEdits } from "./node-edits.js";
import type { RigState } from "./rig-state.js";

export class LimitInput extends Input<JointLimit | null, JointLimitDescription | null> {
  constructor(
    private readonly state: RigState,
    private readonly node: number,
  ) {
    super(state.lifetime, sameData, [state.edits$(node)]);
  }

  set(limit: JointLimitDescription | null): void {
    this.submit(checkLimit(limit, `node ${show(this.state.model.nodes[this.node].name)}`));
  }

  apply(limit: JointLimit | null): void {
    this.state.edit(this.node, () => ({ limit }));
  }

  compute([{ limit }]: readonly [NodeEdits]): JointLimit | null {
    return structuredClone(limit);
  }
}
