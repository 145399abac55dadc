// Pass 1: starts each node from its own placement or its interpolator's, and samples the rig's clip over that.

import { ClipSampler } from "../../clip/clip-sampler.js";
import { keysAround, type Keyframing } from "../../clip/interpolate.js";
import { progressAt } from "../../clip/schedule.js";
import type { ClipModel } from "../../description/model.js";
import { copyPlacements, packPlacement } from "../../math/packed.js";
import type { Placement } from "../../math/transform.js";
import { blendPlacement } from "../mix.js";
import type { NodeEdits } from "../node-edits.js";

/** The arrays that clips are sampled into. */
export const enum Target {
  Pose,
  Layer,
  /** An additive layer's clip at its start. */
  LayerStart,
}

/** Where the passes' arrays are, and how clips get into them: by plain loops, or in the kernel. */
export interface Sampling {
  /** Gives the first `count` of `nodes` what the clip has for them, and for the rest what they are with no clip. */
  sample(sampler: ClipSampler, target: Target, nodes: Int32Array, count: number): Float64Array;
}

/** A node's interpolator, with how far it has come at the pose's time. */
interface Interpolation {
  readonly keyframing: Keyframing;
  readonly rest: Placement;
  progress: number;
}

export class SamplePass {
  sampler = new ClipSampler(null);
  /** What each node is with no clip. It is the model's own array until something differs from that. */
  unanimated: Float64Array;
  private readonly interpolations = new Map<number, Interpolation>();

  constructor(private readonly rests: Float64Array) {
    this.unanimated = rests;
  }

  get hasInterpolators(): boolean {
    return this.interpolations.size > 0;
  }

  setClip(clip: ClipModel | null, time: number): void {
    this.sampler = new ClipSampler(clip);
    this.sampler.seek(time);
  }

  setNode(node: number, { rest, keyframing }: NodeEdits, time: number): void {
    if (this.unanimated === this.rests) this.unanimated = this.rests.slice();
    if (keyframing)
      this.interpolations.set(node, { keyframing, rest, progress: progressAt(keyframing.schedule, time) });
    else packPlacement(this.unanimated, node, rest);
  }

  /** Moves the interpolators to a time, and tells `onMove` of each node whose own has moved. */
  seekInterpolators(time: number, onMove: (node: number) => void): void {
    for (const [node, interpolation] of this.interpolations) {
      const progress = progressAt(interpolation.keyframing.schedule, time);
      if (progress === interpolation.progress) continue;
      interpolation.progress = progress;
      onMove(node);
    }
  }

  /** Returns the placements that the later passes work on. */
  apply(nodes: Int32Array, count: number, sampling: Sampling): Float64Array {
    for (let i = 0; i < count && this.hasInterpolators; i++) {
      const own = this.interpolations.get(nodes[i]);
      if (own) interpolate(own.keyframing, own.rest, own.progress, this.unanimated, nodes[i]);
    }
    return sampling.sample(this.sampler, Target.Pose, nodes, count);
  }
}

/** Samples by plain loops, into a pose's own placements. */
export class PlainSampling implements Sampling {
  /** Promises that the next lists hold every node that the clip moves, so that it can be sampled group by group. */
  isWholeClip = false;
  /** By target. Those for layers are made when they are first needed. */
  private readonly arrays: Float64Array[];

  constructor(
    private readonly pass: SamplePass,
    readonly placements: Float64Array,
  ) {
    this.arrays = [placements];
  }

  sample(sampler: ClipSampler, target: Target, nodes: Int32Array, count: number): Float64Array {
    const out = (this.arrays[target] ??= new Float64Array(this.placements.length));
    copyPlacements(this.pass.unanimated, out, nodes, count);
    if (this.isWholeClip) sampler.sampleAll(out, false);
    else sampler.sampleNodes(nodes, count, out);
    return out;
  }
}

const [earlierKey, laterKey] = [new Float64Array(10), new Float64Array(10)];

/** Packs an interpolator's placement as that of `node`. `rest` fills in what a key leaves out. */
export function interpolate(
  keyframing: Keyframing,
  rest: Placement,
  progress: number,
  placements: Float64Array,
  node: number,
): void {
  const [from, to, fraction] = keysAround(keyframing, progress);
  packPlacement(earlierKey, 0, rest);
  laterKey.set(earlierKey);
  packPlacement(earlierKey, 0, keyframing.keys[from]);
  packPlacement(laterKey, 0, keyframing.keys[to]);
  blendPlacement(earlierKey, laterKey, fraction);
  placements.set(earlierKey, 10 * node);
}
