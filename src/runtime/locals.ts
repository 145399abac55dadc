import type { ClipModel, Model } from "../description/model.js";
import type { Mat4 } from "../math/transform.js";
import { ClipSampler } from "./clip-sampler.js";
import { packPlacement } from "./packed.js";
import type { PoseInputs } from "./pose-inputs.js";

/** Keeps each node's packed local placement up to date on demand. A node that only the clip moves takes a fast path. */
export class Locals {
  computed = 0;
  sampler: ClipSampler;
  /** The exact matrices of the locals that their placements only fit. */
  readonly sheared = new Map<number, Mat4>();
  /** Set where more than the clip's time has changed, so that the placement must be worked out in full. */
  private readonly stale: Uint8Array;
  private staleCount: number;
  /** Counts the clip's moves. Comparing with it stales every animated node at no cost. */
  private tick = 0;
  private allSampledAt = -1;
  private anySampledAt = -1;
  private readonly sampledAt: Float64Array;

  constructor(
    model: Model,
    private readonly inputs: PoseInputs,
    private readonly placements: Float64Array,
  ) {
    const count = (this.staleCount = model.nodes.length);
    this.stale = new Uint8Array(count).fill(1);
    this.sampledAt = new Float64Array(count);
    this.sampler = new ClipSampler(null);
  }

  /** Whether the clip is all that acts on the nodes, and all that may have changed. */
  get followClip(): boolean {
    return this.staleCount === 0 && this.inputs.edits.size === 0 && this.inputs.layers.list.length === 0;
  }

  markStale(node: number): void {
    this.staleCount += 1 - this.stale[node];
    this.stale[node] = 1;
  }

  /** The caller marks the nodes of both clips stale. */
  setClip(clip: ClipModel | null): void {
    this.allSampledAt = this.tick;
    this.inputs.clip = clip;
    this.sampler = new ClipSampler(clip);
    this.sampler.seek(this.inputs.time);
  }

  /** Returns whether the clip moved. */
  setTime(time: number): boolean {
    this.inputs.time = time;
    const moved = this.sampler.seek(time);
    if (moved) this.tick++;
    return moved;
  }

  /**
   * Samples the whole clip in one pass, for a reader that is about to need all of it, unless it has begun node by node.
   */
  sampleAll(): void {
    if (this.allSampledAt === this.tick || this.anySampledAt === this.tick) return;
    this.allSampledAt = this.tick;
    this.sampler.sampleAll(this.placements);
    this.computed += this.sampler.nodes.length;
    const { edits } = this.inputs;
    if (edits.size > 0) for (const node of edits.keys()) if (this.sampler.moves(node)) this.computeInFull(node);
  }

  refreshEach(nodes: Int32Array, from: number, to: number): void {
    if (this.staleCount === 0 && this.allSampledAt === this.tick) return;
    for (let i = from; i < to; i++) this.refresh(nodes[i]);
  }

  refresh(node: number): void {
    const { tick } = this;
    if (this.stale[node] === 1) {
      this.stale[node] = 0;
      this.staleCount--;
      this.computeInFull(node);
    } else if (this.allSampledAt === tick || this.sampledAt[node] === tick || !this.sampler.moves(node)) {
      return;
    } else if (this.inputs.edits.size > 0 && this.inputs.edits.has(node)) {
      this.computeInFull(node);
    } else {
      this.sampler.sample(node, this.placements);
    }
    this.sampledAt[node] = this.anySampledAt = tick;
    this.computed++;
  }

  private computeInFull(node: number): void {
    const { placement, sheared } = this.inputs.local(node, this.sampler);
    packPlacement(this.placements, node, placement);
    if (sheared) this.sheared.set(node, sheared);
    else this.sheared.delete(node);
  }
}
