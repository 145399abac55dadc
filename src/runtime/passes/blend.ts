// Pass 2: blends each layer, a clip or a pose, over what lies under it.

import { ClipSampler } from "../../clip/clip-sampler.js";
import { clipTimeAt, weightAt } from "../../clip/layer-timing.js";
import { scriptedValue } from "../../clip/moves.js";
import type { LayerModel, Model } from "../../description/model.js";
import { packPlacement } from "../../math/packed.js";
import type { CompiledModel } from "../compiled-model.js";
import { addChanges, blendPlacements, type Share } from "../mix.js";
import { Target, type Sampling } from "./sample.js";

/** A layer at the pose's time. */
class ActiveLayer implements Share {
  /** After its fades. */
  weight = 0;
  clipTime = 0;
  readonly mask: Float64Array;
  readonly sampler: ClipSampler;
  /** Stays at the clip's start, which an additive layer measures its change from. */
  readonly reference: ClipSampler;
  /** A pose layer's placements, with the parts that it lists: for nodes that have no steps, and for those that have. */
  readonly pose: Float64Array | null = null;
  readonly parts: Uint8Array | null = null;
  readonly partsAfterSteps: Uint8Array | null = null;

  constructor(
    readonly model: LayerModel,
    nodes: Model["nodes"],
  ) {
    const { clip, pose, mask, additive } = model;
    this.mask = mask;
    this.sampler = new ClipSampler(clip);
    this.reference = additive ? new ClipSampler(clip) : this.sampler;
    this.reference.seek(clip?.start ?? 0);
    if (!pose) return;
    this.pose = new Float64Array(10 * nodes.length);
    this.parts = new Uint8Array(nodes.length);
    this.partsAfterSteps = new Uint8Array(nodes.length);
    for (const [node, given] of pose.nodes) {
      (nodes[node].steps.length > 0 ? this.partsAfterSteps : this.parts)[node] = packPlacement(this.pose, node, given);
    }
  }

  /** Returns whether what it gives can have changed. */
  seek(time: number): boolean {
    const weightBefore = this.weight;
    this.weight = weightAt(this.model, time);
    this.clipTime = clipTimeAt(this.model, time);
    const hasMoved = this.sampler.seek(this.clipTime);
    return this.weight !== weightBefore || (hasMoved && this.weight > 0);
  }
}

export class BlendPass {
  /** Whether it lists a pose, which a node that has steps takes after those. */
  hasPoses = false;
  private layers: readonly ActiveLayer[] = [];

  constructor(
    private readonly model: Model,
    private readonly compiled: CompiledModel,
  ) {}

  get isEmpty(): boolean {
    return this.layers.length === 0;
  }

  setLayers(layers: readonly LayerModel[], time: number): void {
    this.layers = layers.map((layer) => new ActiveLayer(layer, this.model.nodes));
    this.hasPoses = layers.some(({ pose }) => pose);
    this.seek(time);
  }

  seek(time: number): boolean {
    let moved = false;
    for (let i = 0; i < this.layers.length; i++) if (this.layers[i].seek(time)) moved = true;
    return moved;
  }

  /** Flags the nodes that a layer has a track or a pose for, within its mask. */
  flagNodes(flags: Uint8Array): void {
    for (const { model, sampler } of this.layers) {
      for (const node of model.pose?.nodes.keys() ?? sampler.nodes) if (model.mask[node] > 0) flags[node] = 1;
    }
  }

  /** Whether any layer's mask takes the node in. */
  covers(node: number): boolean {
    return this.layers.some(({ model }) => model.mask[node] > 0);
  }

  /** The controls that a layer has a curve, a move or a value for. */
  controls(): number[] {
    return this.layers.flatMap(({ model: { clip, pose } }) => [...((pose?.controls ?? clip?.moves)?.keys() ?? [])]);
  }

  /** `unanimated` is each node's placement with no clip. */
  apply(
    nodes: Int32Array,
    count: number,
    sampling: Sampling,
    unanimated: Float64Array,
    placements: Float64Array,
  ): void {
    for (let i = 0; i < this.layers.length; i++) {
      const layer = this.layers[i];
      if (layer.weight === 0) continue;
      const own = layer.pose ?? sampling.sample(layer.sampler, Target.Layer, nodes, count);
      if (layer.model.additive) {
        const reference = layer.pose ? unanimated : sampling.sample(layer.reference, Target.LayerStart, nodes, count);
        addChanges(placements, reference, own, nodes, count, layer);
      } else {
        blendPlacements(placements, own, nodes, count, layer);
      }
    }
  }

  /**
   * A pose holds whole local transforms, with the steps already in them. So a node that has steps takes it after them.
   */
  applyAfterSteps(nodes: Int32Array, count: number, unanimated: Float64Array, placements: Float64Array): void {
    for (const { model, pose, weight, mask, partsAfterSteps: parts } of this.layers) {
      if (pose && model.additive) addChanges(placements, unanimated, pose, nodes, count, { weight, mask, parts });
      else if (pose) blendPlacements(placements, pose, nodes, count, { weight, mask, parts });
    }
  }

  /** A mask covers a control as it does the first node that the control moves. */
  control(control: number, base: number): number {
    const own = this.model.controls[control];
    let value = base;
    for (const { model, weight, clipTime } of this.layers) {
      const { clip, pose, mask, additive } = model;
      const moves = clip?.moves.get(control);
      const asked = pose ? pose.controls.get(control) : scriptedValue(own, moves, clipTime);
      const reference = additive ? scriptedValue(own, moves, clip?.start ?? 0) : null;
      const share = weight * mask[this.compiled.nodesByControl[control][0] ?? 0];
      if (asked !== undefined) value = mixNumber(value, asked, reference, share);
    }
    return value;
  }

  /** A node's morph weights. */
  weights(node: number, base: readonly number[], rest: readonly number[]): readonly number[] {
    return this.layers.reduce((under, { model, sampler, reference, weight }) => {
      if (model.pose) return under;
      const [own, first] = [sampler.weights(node, rest), model.additive ? reference.weights(node, rest) : null];
      return under.map((value, i) => mixNumber(value, own[i], first?.[i] ?? null, weight * model.mask[node]));
    }, base);
  }
}

/** With a reference, the change from it is added. */
function mixNumber(under: number, own: number, reference: number | null, weight: number): number {
  return reference === null && weight === 1 ? own : under + weight * (own - (reference ?? under));
}
