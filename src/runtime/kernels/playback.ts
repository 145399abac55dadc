// Whole frames of a clip that is played a lot, in WebAssembly. A clip is laid out once, for every rig that plays it,
// and each frame is copied out.

import type { KeyCursor } from "../../clip/key-cursor.js";
import { groupedClip } from "../../clip/track-groups.js";
import type { ClipModel, Model } from "../../description/model.js";
import type { Transforms } from "../passes/local-to-world.js";
import { PLAYBACK } from "./compiled.js";
import { lazyKernel } from "./kernel.js";
import { BYTES, isEvicted, layOut, type Layout, type Passes } from "./playback-layout.js";

/**
 * A clip is laid out after plain loops have played as many frames as it has keys, so that never costs more than they
 * did.
 */
const FEWEST_PLAYS = 64;

const kernelOf = /* @__PURE__ */ lazyKernel<Passes>(PLAYBACK);
const playbacks = new WeakMap<ClipModel, Playback>();

export function playbackOf(model: Model, clip: ClipModel): Playback {
  if (!playbacks.has(clip)) playbacks.set(clip, new Playback(model, clip));
  return playbacks.get(clip)!;
}

export class Playback {
  /** How many worlds a frame computes: those at or below a node with a track. */
  moved = 0;
  private layout: Layout | null = null;
  private plays = 0;
  private playsToEarn: number;

  constructor(
    private readonly model: Model,
    private readonly clip: ClipModel,
  ) {
    const { groups, clocks } = groupedClip(clip);
    this.playsToEarn = groups.some(({ isCubic }) => isCubic)
      ? Infinity
      : clocks.reduce((most, { times }) => Math.max(most, times.length), FEWEST_PLAYS);
  }

  /**
   * Returns whether it wrote the worlds. `transforms` must be of a pose that nothing but the clip acts on, and has been
   * sampled once.
   */
  play(cursors: readonly KeyCursor[], transforms: Transforms, withOrientations: boolean): boolean {
    const { layout } = this;
    if (layout === null || isEvicted(layout)) {
      if (++this.plays >= this.playsToEarn) this.layOut(transforms);
      return false;
    }
    const { exports, u32, f64 } = layout.kernel;
    const { clocks, groups, firstPair, pairsEnd, firstLink, linksEnd } = layout;
    for (let i = 0, at = groups; i < clocks.length; i++, at += BYTES.group) {
      const cursor = cursors[clocks[i]];
      f64[at >> 3] = cursor.fraction;
      u32[(at >> 2) + 2] = cursor.key;
    }
    exports.sample(groups, groups + BYTES.group * clocks.length);
    exports.makeBases(firstPair, pairsEnd);
    exports.composeMatrices(firstLink, linksEnd);
    transforms.matrices.set(layout.matrices);
    if (withOrientations) {
      exports.composeOrientations(firstLink, linksEnd, layout.withScales);
      transforms.orientations.set(layout.orientations);
    }
    return true;
  }

  private layOut(transforms: Transforms): void {
    const { nodes } = this.model;
    const tracks = groupedClip(this.clip);
    const [isMoved, depths] = [nodes.map(() => false), nodes.map(() => 0)];
    for (const node of tracks.nodes) isMoved[node] = true;
    nodes.forEach(({ parent }, node) => {
      isMoved[node] ||= isMoved[parent] === true;
      depths[node] = (depths[parent] ?? 0) + 1;
    });
    this.plays = 0;
    this.moved = isMoved.filter(Boolean).length;
    // Still nodes come first, to be computed once. Then by depth, so that no node waits for the one just before it.
    const order = [...nodes.keys()].sort((a, b) => Number(isMoved[a]) - Number(isMoved[b]) || depths[a] - depths[b]);
    const groups = tracks.groups.filter(({ varying }) => varying > 0);
    // Where little moves, copying every matrix out would cost more than plain loops do.
    const kernel = 4 * this.moved >= nodes.length ? kernelOf() : null;
    this.layout = kernel && layOut(kernel, transforms, order, nodes.length - this.moved, groups);
    if (!this.layout) this.playsToEarn = Infinity;
  }
}
