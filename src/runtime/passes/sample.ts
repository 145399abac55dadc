// Pass 1: starts each node from its own placement or its interpolator's, and samples the rig's clip over that.

import { ClipSampler } from "../../clip/clip-sampler.js";
import { keysAround, type Keyframing } from "../../clip/interpolate.js";
import { progressAt } from "../../clip/schedule.js";
import type { ClipModel } from "../../description/model.js";
import { copyPlacements, packPlacement, Part } from "../../math/packed.js";
import type { Placement } from "../../math/transform.js";
import { blendPlacement } from "../mix.js";
import type { NodeEdits } from "../node-edits.js";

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

  /** `isWholeClip` promises that the list holds every node that the clip moves. */
  apply(nodes: Int32Array, count: number, isWholeClip: boolean, placements: Float64Array): void {
    for (let i = 0; i < count && this.hasInterpolators; i++) {
      const own = this.interpolations.get(nodes[i]);
      if (own) interpolate(own.keyframing, own.rest, own.progress, this.unanimated, nodes[i]);
    }
    copyPlacements(this.unanimated, placements, nodes, count);
    if (isWholeClip) this.sampler.sampleAll(placements, false);
    else this.sampler.sampleNodes(nodes, count, placements);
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
  if (fraction > 0) blendPlacement(earlierKey, laterKey, 0, Part.All, fraction);
  placements.set(earlierKey, 10 * node);
}
