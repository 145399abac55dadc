import { checkEdit } from "../description/check-values.js";
import type { TransformEdit } from "../description/description.js";
import { show } from "../description/errors.js";
import { sameTransform, transformOf, type Placement, type Transform } from "../math/transform.js";
import type { NodeEdits } from "../runtime/node-edits.js";
import { Input } from "../stream/input.js";
import type { Member } from "./member.js";
import type { RigState } from "./rig-state.js";

/** A fixed transform of the rig: a node's own, under any animation, or one key of an interpolator. */
export class Transformation extends Input<Transform, TransformEdit> {
  /** @internal `key` counts from 0, and is null for the node's own transformation. */
  constructor(
    private readonly state: RigState,
    readonly id: string,
    private readonly node: Member,
    private readonly key: number | null,
  ) {
    super(node, sameTransform, [state.edits$(node)]);
  }

  set(edit: TransformEdit): void {
    this.submit(checkEdit(edit, `transformation ${show(this.id)}`));
  }

  /** @internal */
  apply(parts: Partial<Placement>): void {
    const { key } = this;
    this.state.edit(this.node, ({ rest, keyframing }) => {
      if (key === null || !keyframing) return { rest: { ...rest, ...parts } };
      return { keyframing: { ...keyframing, keys: keyframing.keys.with(key, { ...keyframing.keys[key], ...parts }) } };
    });
  }

  /** @internal */
  compute([{ rest, keyframing }]: readonly [NodeEdits]): Transform {
    return transformOf(this.key === null ? rest : { ...rest, ...keyframing?.keys[this.key] });
  }
}
