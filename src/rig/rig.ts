import { takeUntil, type Observable } from "rxjs";
import { plainClip } from "../clip/describe-clip.js";
import { timelineOf, type Timeline } from "../clip/timeline.js";
import { checkRig } from "../description/check-rig.js";
import { checkAt, checkFields, checkNumber, refuse } from "../description/check-values.js";
import type {
  BoneDescription,
  ClipDescription,
  Layer,
  NodeDescription,
  RigDescription,
} from "../description/description.js";
import type { Material, Texture } from "../description/mesh-description.js";
import type { Clip, ClipModel, Model } from "../description/model.js";
import { unknownName } from "../description/names.js";
import { findBone, findClip, findNode } from "../description/queries.js";
import type { Axis } from "../math/view.js";
import type { Work } from "../runtime/transform-cache.js";
import { batch } from "../stream/commit.js";
import { Derived } from "../stream/derive.js";
import { endOf } from "../stream/end-of.js";
import type { Input } from "../stream/input.js";
import type { Lifetime } from "../stream/lifetime.js";
import { sameData } from "../stream/same-data.js";
import type { Stream } from "../stream/stream.js";
import { boneAt, type Bone } from "./bone.js";
import { controlAt, type Control } from "./control.js";
import type { RigCore } from "./core.js";
import { addBone, addNode } from "./edits/add.js";
import { addClip, clipDescription, listedClips, removeClip } from "./edits/clips.js";
import { mountRig, type MountOptions } from "./edits/mount.js";
import { Handles } from "./handles.js";
import type { Interpolator } from "./interpolator.js";
import { nodeAt, type RigNode } from "./node.js";
import { RigState } from "./rig-state.js";
import type { Transformation } from "./transformation.js";
import { editTree, keptForLater } from "./tree-writes.js";

/** What a rig is made of at one moment. */
export interface Structure {
  /** Depth first. `parent` is the name of the node's parent. */
  readonly nodes: readonly { readonly name: string; readonly parent: string | null }[];
  /** In the same way. */
  readonly bones: readonly { readonly name: string; readonly parent: string | null }[];
  readonly controls: readonly string[];
  readonly clips: readonly Clip[];
}

/** A live articulated model. */
export class Rig {
  /** The file's name, if it came from one. */
  readonly name: string | undefined;
  /** What the reader skipped or had to guess. */
  readonly warnings: readonly string[];
  readonly up: Axis;
  readonly upIsGuess: boolean;
  /** The unit of length, or null where the file does not say. */
  readonly unit: string | null;
  /** Seconds. */
  readonly time: Input<number>;
  /** A clip's name; it also takes `#index`. Null is the rest pose. */
  readonly clip: Input<string | null>;
  /** Clips and poses blended over the clip, in order. */
  readonly layers: Input<readonly Layer[]>;
  readonly timeline$: Stream<Timeline>;
  /** Emits when a node, bone, control or clip is added or removed, or a parent changes. */
  readonly structure$: Stream<Structure>;
  /** Failures and bad values of the feeds that drive this rig's inputs. */
  readonly errors$: Observable<unknown>;
  /** @internal */
  readonly core: RigCore;
  /** @internal */
  readonly lifetime: Lifetime;
  private readonly state: RigState;
  private readonly handles: Handles;

  /** @internal */
  constructor(private readonly loaded: Model) {
    const state = (this.core = this.state = new RigState(loaded));
    this.handles = new Handles(state);
    ({ name: this.name, warnings: this.warnings, up: this.up, upIsGuess: this.upIsGuess, unit: this.unit } = loaded);
    ({ time: this.time, clip: this.clip, layers: this.layers, lifetime: this.lifetime } = state);
    this.timeline$ = new Derived(
      state.lifetime,
      [state.clip, state.edited$],
      ([clip]) => this.timelineOf(clip),
      sameData,
    );
    this.structure$ = new Derived(state.lifetime, [state.model$], ([model]) => structureOf(model), sameData);
    this.errors$ = state.lifetime.errors.pipe(takeUntil(endOf(this.time)));
  }

  /** Depth first, so parents come before their children. An edit of the tree makes a new list of the same handles. */
  get nodes(): readonly RigNode[] {
    return this.handles.nodes();
  }

  /** Parents come before their children. */
  get bones(): readonly Bone[] {
    return this.handles.bones();
  }

  get interpolators(): readonly Interpolator[] {
    return this.handles.interpolators();
  }

  get controls(): readonly Control[] {
    return this.handles.controls();
  }

  /** The name and the span of each. `getClip` gives its keys. */
  get clips(): readonly Clip[] {
    return this.handles.clips();
  }

  /** What the `material` of a mesh's primitive counts in. */
  get materials(): readonly Material[] {
    return this.state.model.materials;
  }

  /** What a material's `texture` counts in. */
  get textures(): readonly Texture[] {
    return this.state.model.textures;
  }

  /** 2 where the description stays in the xy plane. */
  get dimensions(): 2 | 3 {
    return this.state.model.dimensions;
  }

  /** How many transforms have been computed so far. */
  get work(): Work {
    return { ...this.state.pose.work };
  }

  /** By name, or by `#index` in the order the file declares them. */
  node(name: string): RigNode {
    return nodeAt(this.state, findNode(this.state.model, name, { file: this.name }));
  }

  /** By name. A node's name will do where exactly one bone starts there. */
  bone(name: string): Bone {
    return boneAt(this.state, findBone(this.state.model, name, { file: this.name }));
  }

  /** By name. Of `Articulation.Command`, the command will do where it is unique. */
  control(name: string): Control {
    const { state } = this;
    const { controlIndex } = state.model;
    return controlAt(state, controlIndex.lookUp(name) ?? checkAt({ file: this.name }, () => controlIndex.find(name)));
  }

  /** By the id the file gives it, or by its node's name. */
  transformation(id: string): Transformation {
    return this.handles.transformation(id);
  }

  interpolator(id: string): Interpolator {
    const ids = this.interpolators.map((interpolator) => interpolator.id);
    if (!ids.includes(id)) throw unknownName("interpolator", id, ids, { file: this.name });
    return this.interpolators[ids.indexOf(id)];
  }

  /** Adds a node, described as for `createRig`, and returns it. */
  add(node: NodeDescription): RigNode {
    const tree = editTree(this.state, this.lifetime, addNode(keptForLater(node)));
    return nodeAt(this.state, findNode(tree.model, node.name), tree);
  }

  /** Adds a bone, described as for `createRig`, and returns it. In the short form it brings a node of its own. */
  addBone(bone: BoneDescription): Bone {
    const tree = editTree(this.state, this.lifetime, addBone(keptForLater(bone)));
    return boneAt(this.state, findBone(tree.model, bone.name), tree);
  }

  /**
   * Makes a copy of another rig, as it is now, part of this one: its nodes, bones, controls, clips and meshes.
   * Returns the new node that holds them. Remove that to take them off again.
   */
  mount(rig: Rig, options: MountOptions = {}): RigNode {
    if (!(rig instanceof Rig)) refuse("what is mounted", "a rig", rig);
    const [edit, holder] = mountRig(rig.state.pose, options);
    const tree = editTree(this.state, this.lifetime, edit);
    return nodeAt(this.state, findNode(tree.model, holder), tree);
  }

  /** A clip's keys as plain data of your own, by its name or `#index`. Any rig with those nodes can take it. */
  getClip(name: string): ClipDescription {
    return plainClip(this.state.model, findClip(this.state.model, name, { file: this.name }));
  }

  /** Adds a clip, bound to nodes and controls by their names. It plays once `clip` or a layer names it. */
  addClip(clip: ClipDescription): Clip {
    const { model } = editTree(this.state, this.lifetime, addClip(keptForLater(clipDescription(clip))));
    return listedClips(model).at(-1)!;
  }

  /** Removes a clip and the layers that play it. If it is the current one, the rig goes to its rest pose. */
  removeClip(name: string): void {
    editTree(this.state, this.lifetime, removeClip(name));
  }

  /**
   * Evaluates the rig at another time, and optionally in another clip. Inside `read`, the `value` of every stream is
   * the one that it would have then, constraints included. The rig does not change, and no subscriber hears of it.
   */
  at<T>(time: number, read: () => T, options: { readonly clip?: string | null } = {}): T {
    const { clip = this.clip.value } = checkFields(options, ["clip"], "the options of at");
    if (typeof read !== "function") refuse("what rig.at reads with", "a function", read);
    return this.state.sampler(this.clipNamed(clip)).readAt(checkNumber(time, "the time"), read);
  }

  /** Every world matrix, 16 numbers a node as in `nodes`. This is the rig's own array: read it now, and never write. */
  worldMatrices(): Float64Array {
    return this.state.pose.worldMatrices();
  }

  /** Another rig of the same model, as it was loaded. They share their clips and meshes, and nothing that changes. */
  instantiate(): Rig {
    return new Rig(this.loaded);
  }

  /** Many writes, one frame. The same as the `batch` function. */
  batch<T>(writes: () => T): T {
    return batch(writes);
  }

  /** Completes every stream of this rig, with its players and bodies. */
  dispose(): void {
    this.lifetime.end();
  }

  /** @internal The timeline that the rig would have with that clip. */
  timelineOf(clip: string | null): Timeline {
    const { pose } = this.state;
    return timelineOf(
      this.clipNamed(clip),
      this.interpolators.map(({ node }) => pose.editsOf(node.index).keyframing!),
    );
  }

  /** @internal Vue makes a deep proxy of any object that has no tag. */
  get [Symbol.toStringTag](): string {
    return "Rig";
  }

  private clipNamed(name: string | null): ClipModel | null {
    return name === null ? null : findClip(this.state.model, name, { file: this.name });
  }
}

function structureOf(model: Model): Structure {
  const linked = (list: Model["nodes" | "bones"]): Structure["nodes"] =>
    list.map(({ name, parent }) => ({ name, parent: list[parent]?.name ?? null }));
  return {
    nodes: linked(model.nodes),
    bones: linked(model.bones),
    controls: model.controls.map(({ name }) => name),
    clips: listedClips(model),
  };
}

/** Makes a live rig. A bad description throws a `RigError`. */
export function createRig(description: RigDescription): Rig {
  return new Rig(checkRig(description));
}
