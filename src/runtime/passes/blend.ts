// Pass 2: blends each layer, a clip or a pose, over what lies under it.

import { ClipSampler } from "../../clip/clip-sampler.js";
import { clipTimeAt, weightAt } from "../../clip/layer-timing.js";
import { scriptedValue } from "../../clip/moves.js";
import type { LayerModel, Model } from "../../description/model.js";
import { copyPlacements, packPlacement, Part } from "../../math/packed.js";
import type { CompiledModel } from "../compiled-model.js";
import { addChange, blendPlacement } from "../mix.js";

/** A layer at the pose's time. */
class ActiveLayer {
  /** After its fades. */
  weight = 0;
  clipTime = 0;
  readonly sampler: ClipSampler;
  /** Stays at the clip's start, which an additive layer measures its change from. */
  readonly reference: ClipSampler;
  /** A pose layer's placements, with the parts that it lists for each node. */
  readonly pose: { placements: Float64Array; parts: Uint8Array } | null = null;

  constructor(readonly model: LayerModel) {
    const { clip, pose, mask, additive } = model;
    this.sampler = new ClipSampler(clip);
    this.reference = additive ? new ClipSampler(clip) : this.sampler;
    this.reference.seek(clip?.start ?? 0);
    if (!pose) return;
    const { placements, parts } = (this.pose = {
      placements: new Float64Array(10 * mask.length),
      parts: new Uint8Array(mask.length),
    });
    for (const [node, given] of pose.nodes) parts[node] = packPlacement(placements, node, given);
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
  /** Where a layer's clip is sampled: at its time, and at its start. Each is made when it is first needed. */
  private sampled: Float64Array | null = null;
  private sampledAtStart: Float64Array | null = null;

  constructor(
    private readonly model: Model,
    private readonly compiled: CompiledModel,
  ) {}

  get isEmpty(): boolean {
    return this.layers.length === 0;
  }

  setLayers(layers: readonly LayerModel[], time: number): void {
    this.layers = layers.map((layer) => new ActiveLayer(layer));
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

  /** `unanimated` is each node's placement with no clip. `isMost` says that the list is worth sampling whole clips for. */
  apply(nodes: Int32Array, count: number, isMost: boolean, unanimated: Float64Array, placements: Float64Array): void {
    for (let i = 0; i < this.layers.length; i++) {
      const layer = this.layers[i];
      if (layer.weight === 0) continue;
      if (layer.pose) {
        this.blendPose(layer, nodes, count, false, unanimated, placements);
        continue;
      }
      const { mask, additive } = layer.model;
      const own = (this.sampled ??= new Float64Array(placements.length));
      const reference = additive ? (this.sampledAtStart ??= new Float64Array(placements.length)) : null;
      sampleOver(unanimated, layer.sampler, nodes, count, isMost, own);
      if (reference) sampleOver(unanimated, layer.reference, nodes, count, isMost, reference);
      for (let j = 0; j < count; j++) {
        const weight = layer.weight * mask[nodes[j]];
        if (weight === 0) continue;
        if (reference) addChange(placements, reference, own, nodes[j], Part.All, weight);
        else blendPlacement(placements, own, nodes[j], Part.All, weight);
      }
    }
  }

  /** A pose holds whole local transforms, with the steps already in them. So a node that has steps takes it after them. */
  applyAfterSteps(nodes: Int32Array, count: number, unanimated: Float64Array, placements: Float64Array): void {
    for (const layer of this.layers) if (layer.pose) this.blendPose(layer, nodes, count, true, unanimated, placements);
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

  private blendPose(
    { model: { mask, additive }, pose, weight }: ActiveLayer,
    nodes: Int32Array,
    count: number,
    withSteps: boolean,
    unanimated: Float64Array,
    placements: Float64Array,
  ): void {
    const { placements: own, parts } = pose!;
    const { firsts } = this.compiled.steps;
    for (let i = 0; i < count; i++) {
      const node = nodes[i];
      const hasSteps = firsts[node + 1] > firsts[node];
      if (parts[node] === 0 || hasSteps !== withSteps || weight * mask[node] === 0) continue;
      if (additive) addChange(placements, unanimated, own, node, parts[node], weight * mask[node]);
      else blendPlacement(placements, own, node, parts[node], weight * mask[node]);
    }
  }
}

/** Where a clip has no track, it gives the node's placement with no clip. */
function sampleOver(
  unanimated: Float64Array,
  sampler: ClipSampler,
  nodes: Int32Array,
  count: number,
  isMost: boolean,
  out: Float64Array,
): void {
  copyPlacements(unanimated, out, nodes, count);
  if (isMost) sampler.sampleAll(out, false);
  else sampler.sampleNodes(nodes, count, out);
}

/** With a reference, the change from it is added. */
function mixNumber(under: number, own: number, reference: number | null, weight: number): number {
  return reference === null && weight === 1 ? own : under + weight * (own - (reference ?? under));
}
