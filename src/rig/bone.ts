import { checkFields, checkNotNegative } from "../description/check-values.js";
import { RigError, show } from "../description/errors.js";
import type { Color } from "../description/mesh-description.js";
import type { BoneModel } from "../description/model.js";
import type { BonePose } from "../math/bone-pose.js";
import type { Transform } from "../math/transform.js";
import { magnitude } from "../math/vector.js";
import { setBoneLength } from "../runtime/bone-length.js";
import { bonePose, sameBone } from "../runtime/bone-pose.js";
import type { NodeEdits } from "../runtime/node-edits.js";
import { Input } from "../stream/input.js";
import type { RigNode } from "./node.js";
import type { RigState } from "./rig-state.js";

export interface BoneEdit {
  /** In the frame of the bone's node, so before any scale above it. */
  readonly length: number;
}

/** A bone of a rig, and the stream of where it is. `set({ length })` resizes it and moves the joints at its tail. */
export class Bone extends Input<BonePose, BoneEdit> {
  readonly name: string;
  readonly parent: Bone | null;
  readonly children: readonly Bone[] = [];
  /** The node whose frame the bone is in. */
  readonly node: RigNode;
  /** The node at its head. */
  readonly joint: RigNode;
  /** As the file gives them, if it does. */
  readonly color: Color | null;
  readonly width: number | null;
  private readonly model: BoneModel;

  /** @internal `earlier` holds the bones before this one, its parent among them. */
  constructor(
    private readonly state: RigState,
    nodes: readonly RigNode[],
    earlier: readonly Bone[],
    /** Its place in `rig.bones`. */
    readonly index: number,
  ) {
    const model = state.model.bones[index];
    const end = model.tail >= 0 ? nodes[model.tail] : state.edits$(model.node);
    super(state.lifetime, sameBone, [nodes[model.joint], nodes[model.node], end]);
    this.model = model;
    ({ name: this.name, color: this.color, width: this.width } = model);
    this.node = nodes[model.node];
    this.joint = nodes[model.joint];
    this.parent = earlier[model.parent] ?? null;
    (this.parent?.children as Bone[] | undefined)?.push(this);
  }

  set(edit: BoneEdit): void {
    const what = `bone ${show(this.name)}`;
    const length = checkNotNegative(
      checkFields(edit, ["length"], `an edit of ${what}`).length,
      `the length of ${what}`,
    );
    if (length > 0 && magnitude(this.model.vector) === 0) {
      throw new RigError(`${what} has no length at rest, so it has no direction to grow in`);
    }
    this.submit(length);
  }

  /** Gives the bone its own length again. */
  release(): void {
    this.submit(null);
  }

  /** @internal */
  apply(length: number | null): void {
    setBoneLength(this.state.model, this.index, length, (node, change) => this.state.edit(node, change));
  }

  /** @internal */
  compute(inputs: readonly [joint: Transform, frame: Transform, end: Transform | NodeEdits]): BonePose {
    const end = inputs[2];
    return bonePose(this.model, inputs[0], inputs[1], "matrix" in end ? end : end.boneLengths[this.index]);
  }
}
