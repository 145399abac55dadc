import { progressAt } from "../clip/schedule.js";
import type { ClipModel, LayerModel, Model } from "../description/model.js";
import { unsigned, withMatrix, type Transform } from "../math/transform.js";
import { Layers } from "./layers.js";
import { Locals } from "./locals.js";
import type { NodeEdits } from "./node-edits.js";
import {
  composeMatrices,
  composeProducts,
  composeSheared,
  markSheared,
  createPacked,
  State,
  unpackPlacement,
  unpackWorld,
  type Packed,
} from "./packed.js";
import type { Playback, PlaybackOf } from "./playback.js";
import { PoseInputs } from "./pose-inputs.js";
import { nodesByControl } from "./steps.js";
import { Watchers, WorldWatchers } from "./watchers.js";

/** How many transforms a rig has computed since it was made. */
export interface Work {
  locals: number;
  worlds: number;
}

/**
 * Every transform of one rig, in flat arrays with parents first. Changes only raise flags; reads compute what they
 * need. A stale world's descendants are all stale too, so marking can skip subtrees and reading can stop early.
 */
export class Pose {
  readonly localWatchers: Watchers;
  readonly worldWatchers: WorldWatchers;
  /** To read. Changes go through the pose. */
  readonly inputs: PoseInputs;
  private readonly packed: Packed;
  readonly locals: Locals;
  private readonly matrices: Float64Array;
  private readonly subtreeEnds: Int32Array;
  private readonly everyNode: Int32Array;
  private readonly path: Int32Array;
  private readonly interpolated: number[];
  private readonly nodesByControl: number[][];
  private playback: Playback | null = null;
  /** The controls that the clip moves. */
  private scripted: number[] = [];
  /** The animated nodes that have no animated ancestor. */
  private animatedRoots: number[] = [];
  /** Whether the clip has moved since the watched worlds were last computed together. */
  private watchedAreDue = false;
  /** For one list of watched nodes, whether they need the whole clip. */
  private wholeClipFor: [Int32Array, boolean] | null = null;
  /** No matrix outside this range is stale. */
  private staleFrom = 0;
  private staleTo: number;
  private worldsComputed = 0;
  /** Called when its time or clip has changed. */
  onPlay: (() => void) | null = null;

  /** Starts at rest, at time 0. */
  constructor(
    readonly model: Model,
    readonly playbackOf?: PlaybackOf,
  ) {
    const { nodes } = model;
    this.staleTo = nodes.length;
    this.localWatchers = new Watchers(model);
    this.worldWatchers = new WorldWatchers(model, this);
    this.packed = createPacked(nodes.map((node) => node.parent));
    this.inputs = new PoseInputs(model);
    this.locals = new Locals(model, this.inputs, this.packed.placements);
    this.matrices = this.packed.matrices.subarray(0, nodes.length * 16);
    this.subtreeEnds = Int32Array.from(nodes, (node) => node.subtreeEnd);
    this.everyNode = Int32Array.from(nodes.keys());
    this.path = new Int32Array(nodes.length);
    this.interpolated = [...nodes.keys()].filter((node) => nodes[node].interpolator);
    this.nodesByControl = nodesByControl(model);
  }

  get work(): Work {
    return { locals: this.locals.computed, worlds: this.worldsComputed };
  }

  editsOf(node: number): NodeEdits {
    return this.inputs.editsOf(node);
  }

  setEdits(node: number, edits: NodeEdits): void {
    this.inputs.setEdits(node, edits);
    this.markLocal(node);
  }

  controlValue(control: number): number {
    return this.inputs.control(control);
  }

  weights(node: number): readonly number[] {
    return this.inputs.weights(node);
  }

  holdControl(control: number, value: number | null): void {
    const before = this.controlValue(control);
    if (value === null) this.inputs.heldValues.delete(control);
    else this.inputs.heldValues.set(control, value);
    if (this.controlValue(control) !== before) this.markControl(control);
  }

  setClip(clip: ClipModel | null): void {
    const { locals } = this;
    const scripted = [...(clip?.moves.keys() ?? [])];
    for (const control of [...this.scripted, ...scripted]) this.markControl(control);
    this.scripted = scripted;
    for (const node of locals.sampler.nodes) this.markLocal(node);
    locals.setClip(clip);
    this.playback = (clip && this.playbackOf?.(this.model, clip)) ?? null;
    this.animatedRoots = [];
    this.wholeClipFor = null;
    for (const node of locals.sampler.nodes) {
      this.markLocal(node);
      if (node >= (this.subtreeEnds[this.animatedRoots.at(-1)!] ?? 0)) this.animatedRoots.push(node);
    }
    this.onPlay?.();
  }

  setLayers(layers: readonly LayerModel[]): void {
    this.markLayered();
    this.inputs.layers = new Layers(this.model, layers, this.nodesByControl);
    this.markLayered();
  }

  setTime(time: number): void {
    const { inputs, locals, interpolated, scripted } = this;
    for (let i = 0; i < scripted.length; i++) {
      if (inputs.control(scripted[i], time) !== this.controlValue(scripted[i])) this.markControl(scripted[i]);
    }
    for (let i = 0; i < interpolated.length; i++) {
      const { schedule } = inputs.editsOf(interpolated[i]).keyframing!;
      if (progressAt(schedule, time) !== progressAt(schedule, inputs.time)) this.markLocal(interpolated[i]);
    }
    if (inputs.layers.list.length > 0) this.markLayered();
    if (locals.setTime(time)) this.markAnimated();
    this.onPlay?.();
  }

  private markAnimated(): void {
    const { locals, animatedRoots, localWatchers } = this;
    const { states } = this.packed;
    for (let i = 0; i < animatedRoots.length; i++) {
      const root = animatedRoots[i];
      const end = this.widenStale(root);
      for (let node = root; node < end; node++) states[node] = State.Stale;
      if (this.worldWatchers.count > 0) this.worldWatchers.invalidateAll(root, end);
    }
    if (localWatchers.count > 0) for (const node of locals.sampler.nodes) localWatchers.byNode[node]?.invalidate();
    this.watchedAreDue = this.worldWatchers.count > 0;
  }

  local(node: number): Transform {
    this.locals.refresh(node);
    const local = withMatrix(unpackPlacement(this.packed.placements, node));
    const sheared = this.locals.sheared.get(node);
    return sheared ? Object.assign(local, { matrix: unsigned(sheared) }) : local;
  }

  world(node: number): Transform {
    const { packed } = this;
    if (packed.states[node] !== State.Fresh) this.refreshWorld(node);
    return unpackWorld(packed, node);
  }

  worldMatrices(): Float64Array {
    const { staleFrom, staleTo, everyNode } = this;
    if (staleFrom >= staleTo || this.playWhole(State.MatrixFresh)) return this.matrices;
    this.locals.sampleAll();
    this.locals.refreshEach(everyNode, staleFrom, staleTo);
    this.compose(everyNode, staleFrom, staleTo);
    this.staleFrom = everyNode.length;
    this.staleTo = 0;
    return this.matrices;
  }

  /** Tries the fast way to compute all that the clip moves. */
  private playWhole(state: State.Fresh | State.MatrixFresh): boolean {
    const { playback, locals, packed, everyNode } = this;
    if (playback === null || !locals.followClip) return false;
    if (!playback.play(locals.sampler.cursors, packed, state === State.Fresh)) return false;
    packed.states.fill(state, 0, everyNode.length);
    locals.computed += locals.sampler.nodes.length;
    this.worldsComputed += playback.moved;
    this.staleFrom = everyNode.length;
    this.staleTo = 0;
    return true;
  }

  private markLayered(): void {
    for (const node of this.inputs.layers.nodes) this.markLocal(node);
    for (const control of this.inputs.layers.controls) this.markControl(control);
  }

  markControl(control: number): void {
    for (const node of this.nodesByControl[control]) this.markLocal(node);
  }

  private markLocal(node: number): void {
    this.locals.markStale(node);
    this.localWatchers.byNode[node]?.invalidate();
    this.markSubtree(node);
  }

  /** Returns the subtree's end. */
  private widenStale(root: number): number {
    const end = this.subtreeEnds[root];
    if (root < this.staleFrom) this.staleFrom = root;
    if (end > this.staleTo) this.staleTo = end;
    return end;
  }

  private markSubtree(root: number): void {
    const { subtreeEnds } = this;
    const { states } = this.packed;
    const { byNode } = this.worldWatchers;
    const end = this.widenStale(root);
    for (let node = root; node < end;) {
      if (states[node] === State.Stale) {
        node = subtreeEnds[node];
      } else {
        states[node] = State.Stale;
        const watcher = byNode[node++];
        if (watcher !== null) watcher.invalidate();
      }
    }
  }

  private refreshWorld(target: number): void {
    // The commit will ask for each watched world in turn, and one pass over them all is faster.
    if (this.watchedAreDue && this.worldWatchers.byNode[target]) return this.refreshWatched();
    const { states, parents } = this.packed;
    let from = this.path.length;
    for (let node = target; states[node] !== State.Fresh; node = parents[node]) this.path[--from] = node;
    this.refreshEach(this.path, from);
  }

  private refreshWatched(): void {
    this.watchedAreDue = false;
    const needed = this.worldWatchers.withAncestors();
    if (needed.length === this.everyNode.length && this.playWhole(State.Fresh)) return;
    if (this.wholeClipFor?.[0] !== needed) {
      const { sampler } = this.locals;
      this.wholeClipFor = [needed, needed.filter((node) => sampler.moves(node)).length === sampler.nodes.length];
    }
    if (this.wholeClipFor[1]) this.locals.sampleAll();
    this.refreshEach(needed, 0);
  }

  private refreshEach(nodes: Int32Array, from: number): void {
    this.locals.refreshEach(nodes, from, nodes.length);
    this.compose(nodes, from, nodes.length);
    const { packed, locals } = this;
    if (locals.sheared.size === 0) return composeProducts(packed, nodes, from, nodes.length);
    for (let i = from; i < nodes.length; i++) {
      composeProducts(packed, nodes, i, i + 1);
      if (locals.sheared.has(nodes[i])) markSheared(packed, nodes[i]);
    }
  }

  /** In one pass; node by node only while some local is sheared, which the packed form cannot hold. */
  private compose(nodes: Int32Array, from: number, to: number): void {
    const { packed, locals } = this;
    if (locals.sheared.size === 0) {
      this.worldsComputed += composeMatrices(packed, nodes, from, to);
      return;
    }
    for (let i = from; i < to; i++) {
      if (composeMatrices(packed, nodes, i, i + 1) === 0) continue;
      this.worldsComputed++;
      const sheared = locals.sheared.get(nodes[i]);
      if (sheared) composeSheared(packed, nodes[i], sheared);
    }
  }
}
