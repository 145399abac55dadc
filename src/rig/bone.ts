import { checkFields, checkNotNegative } from "../description/check-values.js";
import { RigError } from "../description/errors.js";
import { placesIn } from "../description/matching.js";
import type { Color } from "../description/mesh-description.js";
import type { Model } from "../description/model.js";
import { findBone } from "../description/queries.js";
import { sameBone, type BonePose } from "../math/bone-pose.js";
import { memoised } from "../math/memoised.js";
import { magnitude } from "../math/vector.js";
import { setBoneLength } from "../runtime/bone-length.js";
import { boneIn } from "../runtime/bone-pose.js";
import { Input } from "../stream/input.js";
import { attachBone, keepsWorld, type AttachOptions } from "./edits/attach.js";
import { removeBone } from "./edits/remove.js";
import type { Member } from "./member.js";
import { nodeAt, type RigNode } from "./node.js";
import type { RigState } from "./rig-state.js";
import { editTree } from "./tree-writes.js";
import type { Tree } from "./tree.js";

export interface BoneEdit {
  /** In the frame of the bone's node, so before any scale above it. */
  readonly length: number;
}

/** A bone of a rig, and the stream of where it is. `set({ length })` resizes it and moves the joints at its tail. */
export class Bone extends Input<BonePose, BoneEdit> {
  /** As the file gives them, if it does. */
  readonly color: Color | null;
  readonly width: number | null;
  /** The nodes that it was last seen with, which a removed bone still gives. */
  private lastNodes: { node: RigNode; joint: RigNode };

  /** @internal `tree` is one that has it. */
  constructor(
    private readonly state: RigState,
    /** @internal */ readonly member: Member,
    tree: Tree,
    index: number,
  ) {
    super(member, sameBone);
    const { color, width, node, joint } = tree.model.bones[index];
    this.color = color;
    this.width = width;
    this.lastNodes = { node: nodeAt(state, node, tree), joint: nodeAt(state, joint, tree) };
  }

  /** A bone that only links a parent and a child is named `Parent/Child`, and is renamed if the parent changes. */
  get name(): string {
    return this.member.name;
  }

  /** Its place in `rig.bones`, which an edit of the tree may change. -1 once removed. */
  get index(): number {
    return this.member.isInTree ? this.member.index : -1;
  }

  get parent(): Bone | null {
    const parent = this.state.model.bones[this.index]?.parent ?? -1;
    return parent < 0 ? null : boneAt(this.state, parent);
  }

  get children(): readonly Bone[] {
    return this.member.isInTree
      ? childrenOf(this.state.model)[this.index].map((child) => boneAt(this.state, child))
      : [];
  }

  /** The node whose frame the bone is in. */
  get node(): RigNode {
    return this.nodes().node;
  }

  /** The node at its head. */
  get joint(): RigNode {
    return this.nodes().joint;
  }

  set(edit: BoneEdit): void {
    const { title, pose, index } = this.member;
    const length = checkNotNegative(
      checkFields(edit, ["length"], `an edit of ${title}`).length,
      `the length of ${title}`,
    );
    if (length > 0 && magnitude(pose.model.bones[index].vector) === 0) {
      throw new RigError(`${title} has no length at rest, so it has no direction to grow in`);
    }
    this.submit(length);
  }

  /** Gives the bone its own length again. */
  release(): void {
    this.submit(null);
  }

  /** Hangs it from the tail of another bone, by name or by handle, or with null from nothing. */
  attach(parent: string | Bone | null, options: AttachOptions = {}): void {
    const keepWorld = keepsWorld(options);
    const name = parent instanceof Bone ? parent.member.nameIn(this.state) : parent;
    const placeIn = this.finder();
    editTree(this.state, this.member, (rig, pose) => {
      const { model } = pose;
      if (placeIn(model) < 0) throw this.member.endedError();
      return attachBone(rig, pose, placeIn(model), name === null ? -1 : findBone(model, name), keepWorld);
    });
  }

  /** Removes it and the bones below it, with the nodes that carry only them. Removing it again does nothing. */
  remove(): void {
    if (this.member.isRemoved) return;
    const placeIn = this.finder();
    editTree(this.state, this.member, (rig, pose) =>
      placeIn(pose.model) < 0 ? rig : removeBone(rig, pose, placeIn(pose.model)),
    );
  }

  /** @internal */
  apply(length: number | null): void {
    const { state, member } = this;
    const nodes = state.tree.members("nodes");
    if (member.isInTree)
      setBoneLength(state.model, member.index, length, (node, change) => state.edit(nodes[node], change));
  }

  /** @internal */
  compute(): BonePose {
    return boneIn(this.member.pose, this.member.index);
  }

  /** @internal */
  onWatch(watched: boolean): void {
    this.state.watchers.set("bone", this.member, this.signal, watched);
  }

  private nodes(): { node: RigNode; joint: RigNode } {
    if (!this.member.isInTree) return this.lastNodes;
    const { node, joint } = this.state.model.bones[this.index];
    return (this.lastNodes = { node: nodeAt(this.state, node), joint: nodeAt(this.state, joint) });
  }

  /** Finds the bone in the model that an edit meets, which the edits queued before it may have changed. */
  private finder(): (model: Model) => number {
    const { pose, index } = this.member;
    return (model) => (model === pose.model ? index : placesIn(pose.model, "bones", model).indexOf(index));
  }
}

/** @internal The one handle of a bone of the present tree, or of another that an edit has made. */
export function boneAt(state: RigState, index: number, tree = state.tree): Bone {
  const member = tree.members("bones")[index];
  return (member.handle ??= new Bone(state, member, tree, index)) as Bone;
}

const childrenOf = /* @__PURE__ */ memoised(({ bones }: Model): number[][] => {
  const children = bones.map((): number[] => []);
  bones.forEach(({ parent }, bone) => children[parent]?.push(bone));
  return children;
});
