import { checkLimit } from "../description/check-limit.js";
import type { JointLimitDescription } from "../description/description.js";
import type { JointLimit } from "../math/joint-limit.js";
import type { NodeEdits } from "../runtime/node-edits.js";
import { Input } from "../stream/input.js";
import { sameData } from "../stream/same-data.js";
import type { Member } from "./member.js";
import type { RigState } from "./rig-state.js";

export class LimitInput extends Input<JointLimit | null, JointLimitDescription | null> {
  constructor(
    private readonly state: RigState,
    private readonly node: Member,
  ) {
    super(node, sameData, [state.edits$(node)]);
  }

  set(limit: JointLimitDescription | null): void {
    this.submit(checkLimit(limit, this.node.title));
  }

  apply(limit: JointLimit | null): void {
    this.state.edit(this.node, () => ({ limit }));
  }

  compute([{ limit }]: readonly [NodeEdits]): JointLimit | null {
    return structuredClone(limit);
  }
}
