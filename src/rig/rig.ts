import { takeUntil, type Observable } from "rxjs";
import { timelineOf, type Timeline } from "../clip/timeline.js";
import { checkRig } from "../description/check-rig.js";
import { checkAt } from "../description/check-values.js";
import type { Layer, RigDescription } from "../description/description.js";
import { RigError, show } from "../description/errors.js";
import type { Material, Texture } from "../description/mesh-description.js";
import type { Clip, Model } from "../description/model.js";
import { findNode } from "../description/queries.js";
import type { Axis } from "../math/view.js";
import type { PlaybackOf } from "../runtime/playback.js";
import type { Work } from "../runtime/pose.js";
import { batch } from "../stream/commit.js";
import { Derived } from "../stream/derive.js";
import { endOf } from "../stream/end-of.js";
import type { Input } from "../stream/input.js";
import type { Lifetime } from "../stream/lifetime.js";
import { sameData } from "../stream/same-data.js";
import type { Stream } from "../stream/stream.js";
import { Bone } from "./bone.js";
import type { Control } from "./control.js";
import type { RigCore } from "./core.js";
import { Interpolator } from "./interpolator.js";
import { LayersInput } from "./layers-input.js";
import { RigNode } from "./node.js";
import { RigState } from "./rig-state.js";
import { Transformation } from "./transformation.js";

/** A live articulated model. */
export class Rig {
  /** The file's name, if it came from one. */
  readonly name: string | undefined;
  /** Depth first, so parents come before their children. */
  readonly nodes: readonly RigNode[];
  readonly interpolators: readonly Interpolator[];
  readonly controls: readonly Control[];
  readonly clips: readonly Clip[];
  /** What the `material` of a mesh's primitive, and a material's `texture`, count in. */
  readonly materials: readonly Material[];
  readonly textures: readonly Texture[];
  /** What the reader skipped or had to guess. */
  readonly warnings: readonly string[];
  readonly up: Axis;
  readonly upIsGuess: boolean;
  /** The unit of length, or null where the file does not say. */
  readonly unit: string | null;
  /** 2 where the description stays in the xy plane. */
  readonly dimensions: 2 | 3;
  /** Seconds. */
  readonly time: Input<number>;
  /** A clip's name; it also takes `#index`. Null is the rest pose. */
  readonly clip: Input<string | null>;
  /** Clips and poses blended over the clip, in order. */
  readonly layers: Input<readonly Layer[]>;
  readonly timeline$: Stream<Timeline>;
  /** Failures and bad values of the feeds that drive this rig's inputs. */
  readonly errors$: Observable<unknown>;
  /** @internal */
  readonly state: RigState;
  /** @internal */
  readonly lifetime: Lifetime;
  private boneList: Bone[] | null = null;
  private boneIndex: Map<string, Bone> | null = null;
  private transformationIndex: Map<string, Transformation | [node: number, key: number | null]> | null = null;

  /** @internal */
  constructor(model: Model, playbackOf?: PlaybackOf) {
    const state = (this.state = new RigState(model, playbackOf));
    ({ name: this.name, warnings: this.warnings, up: this.up, upIsGuess: this.upIsGuess } = model);
    ({ unit: this.unit, dimensions: this.dimensions, materials: this.materials, textures: this.textures } = model);
    ({ time: this.time, clip: this.clip, controls: this.controls, lifetime: this.lifetime } = state);
    this.layers = new LayersInput(state);
    this.clips = model.clips.map(({ name, start, duration, fps }) => ({ name, start, duration, fps }));
    const nodes: RigNode[] = (this.nodes = []);
    for (let i = 0; i < model.nodes.length; i++) nodes.push(new RigNode(state, nodes, i));
    this.interpolators = model.nodes.flatMap(({ interpolator }, i) =>
      interpolator?.follows === null ? [new Interpolator(state, interpolator.id, nodes[i])] : [],
    );
    this.timeline$ = new Derived(
      state.lifetime,
      [state.clip, ...this.interpolators.map(({ node }) => state.edits$(node.index))],
      ([clip]) => this.timelineOf(clip),
      sameData,
    );
    this.errors$ = state.lifetime.errors.pipe(takeUntil(endOf(this.time)));
  }

  /** Parents come before their children. */
  get bones(): readonly Bone[] {
    if (this.boneList) return this.boneList;
    const bones: Bone[] = [];
    for (let i = 0; i < this.state.model.bones.length; i++) bones.push(new Bone(this.state, this.nodes, bones, i));
    return (this.boneList = bones);
  }

  /** @internal */
  get core(): RigCore {
    return this.state;
  }

  /** How many transforms have been computed so far. */
  get work(): Work {
    return this.state.pose.work;
  }

  /** By name, or by `#index` in the order the file declares them. */
  node(name: string): RigNode {
    return this.nodes[findNode(this.state.model, name, { file: this.name })];
  }

  /** By name. A node's name will do where exactly one bone starts there. */
  bone(name: string): Bone {
    this.boneIndex ??= new Map(this.bones.map((bone) => [bone.name, bone]));
    const named = this.boneIndex.get(name);
    const choices = named ? [named] : this.bones.filter((bone) => bone.node.name === name);
    if (choices.length === 1) return choices[0];
    if (choices.length === 0) throw this.state.unknown("bone", name, this.boneIndex.keys());
    const names = choices.map((bone) => show(bone.name)).join(", ");
    throw new RigError(`${choices.length} bones start at ${show(name)}; choose one of ${names}`, { file: this.name });
  }

  /** By name. Of `Articulation.Command`, the command will do where it is unique. */
  control(name: string): Control {
    return this.controls[checkAt({ file: this.name }, () => this.state.model.controlIndex.find(name))];
  }

  /** By the id the file gives it, or by its node's name. */
  transformation(id: string): Transformation {
    const index = (this.transformationIndex ??= locateTransformations(this.state.model));
    const found = index.get(id);
    if (!found) throw this.state.unknown("transformation", id, index.keys());
    if (found instanceof Transformation) return found;
    const transformation = new Transformation(this.state, id, ...found);
    index.set(id, transformation);
    return transformation;
  }

  interpolator(id: string): Interpolator {
    const found = this.interpolators.find((interpolator) => interpolator.id === id);
    if (found) return found;
    throw this.state.unknown(
      "interpolator",
      id,
      this.interpolators.map((interpolator) => interpolator.id),
    );
  }

  /** @internal The timeline that the rig would have with that clip. */
  timelineOf(clip: string | null): Timeline {
    return timelineOf(
      this.state.clipNamed(clip),
      this.interpolators.map(({ node }) => this.state.pose.editsOf(node.index).keyframing!),
    );
  }

  /** @internal Vue makes a deep proxy of any object that has no tag. */
  get [Symbol.toStringTag](): string {
    return "Rig";
  }

  /** Every world matrix, 16 numbers a node as in `nodes`. This is the rig's own array: read it now, and never write. */
  worldMatrices(): Float64Array {
    return this.state.pose.worldMatrices();
  }

  /** Another rig of the same model, as it was loaded. They share their clips and meshes, and nothing that changes. */
  instantiate(): Rig {
    return new Rig(this.state.model, this.state.pose.playbackOf);
  }

  /** Many writes, one frame. The same as the `batch` function. */
  batch<T>(writes: () => T): T {
    return batch(writes);
  }

  /** Completes every stream of this rig, with its players and bodies. */
  dispose(): void {
    this.lifetime.end();
  }
}

function locateTransformations({ nodes }: Model): Map<string, Transformation | [number, number | null]> {
  const index = new Map<string, Transformation | [number, number | null]>(
    nodes.map(({ name }, i) => [name, [i, null]]),
  );
  nodes.forEach(({ transformation, interpolator }, node) => {
    if (transformation !== null) index.set(transformation, [node, null]);
    interpolator?.keys.forEach(({ id }, key) => id !== null && index.set(id, [node, key]));
  });
  return index;
}

/** Makes a live rig. A bad description throws a `RigError`. */
export function createRig(description: RigDescription): Rig {
  return new Rig(checkRig(description));
}
