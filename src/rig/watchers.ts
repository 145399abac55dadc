// The link from a pose's stale flags to the streams that someone is subscribed to.

import type { BonePose } from "../math/bone-pose.js";
import { placesOfOnes } from "../math/flags.js";
import type { Transform } from "../math/transform.js";
import type { Vec3 } from "../math/vector.js";
import type { Animated } from "../runtime/animated.js";
import { Freshness } from "../runtime/passes/local-to-world.js";
import type { Pose } from "../runtime/pose.js";
import type { StaleListener } from "../runtime/transform-cache.js";
import { publishAtCommit, shared, type Publisher } from "../stream/commit.js";
import type { Signal } from "../stream/signal.js";
import { publishBones, publishPositions, publishWorlds, FrameStreams } from "./frame-delivery.js";
import type { Member } from "./member.js";

/** What each kind of stream reads from the pose. */
interface Values {
  world: Transform;
  position: Vec3;
  bone: BonePose;
  local: Transform;
}

type AnySignal = Signal<unknown>;

/** What a move of the time means for the watched streams. It is kept until they, the clip or the layers change. */
interface FramePlan {
  readonly animated: Animated;
  /** The streams that follow the time. */
  readonly streams: { readonly [Kind in keyof Values]: FrameStreams<Values[Kind]> };
  /** The nodes whose worlds are watched, with all their ancestors, parents first. */
  readonly needed: Int32Array;
  readonly needsAllAnimated: boolean;
}

/**
 * An edit marks the few streams below it, which then wait in the commit's queue like any other. A move of the time
 * marks most of them, so they are computed in one pass and published in one loop.
 */
export class Watchers implements StaleListener, Publisher {
  private readonly watched = new Map<AnySignal, { kind: keyof Values; member: Member }>();
  /** By node: the signals that read its world transform, and those that read its local one. */
  private readers: Record<"world" | "local", (AnySignal[] | undefined)[]> = { world: [], local: [] };
  private plan: FramePlan | null = null;
  /** The plan's streams have been marked, and wait for `publish`. */
  private isOwed = false;

  constructor(private pose: Pose) {
    pose.cache.listener = this;
  }

  set<Kind extends keyof Values>(kind: Kind, member: Member, signal: Signal<Values[Kind]>, isWatched: boolean): void {
    if (isWatched) this.watched.set(signal, { kind, member });
    else this.watched.delete(signal);
    this.link(kind, member, signal, isWatched);
    this.dropPlan();
  }

  /** Call when an edit of the tree has replaced the pose. */
  follow(pose: Pose): void {
    this.pose.cache.listener = null;
    this.pose = pose;
    pose.cache.listener = this;
    this.readers = { world: [], local: [] };
    for (const [signal, { kind, member }] of this.watched) this.link(kind, member, signal, true);
    this.dropPlan();
  }

  localIsStale(node: number): void {
    invalidateEach(this.readers.local, node);
  }

  worldIsStale(node: number): void {
    invalidateEach(this.readers.world, node);
  }

  animationIsStale(): void {
    if (this.watched.size === 0) return;
    if (this.plan?.animated !== this.pose.cache.animated) this.dropPlan();
    const { streams } = (this.plan ??= this.planFrame());
    // It goes before the streams that derive from these, which then find them computed.
    if (!this.isOwed) publishAtCommit(this);
    this.isOwed = true;
    streams.world.invalidate();
    streams.position.invalidate();
    streams.bone.invalidate();
    streams.local.invalidate();
  }

  publish(): void {
    const { pose, plan } = this;
    if (!this.isOwed) return;
    this.isOwed = false;
    const { world, position, bone, local } = plan!.streams;
    const wanted = world.signals.length > 0 ? Freshness.Whole : Freshness.Matrix;
    const { epoch } = shared;
    pose.cache.refreshMany(plan!.needed, plan!.needsAllAnimated, wanted);
    if (world.signals.length > 0) publishWorlds(pose, world);
    if (position.signals.length > 0) publishPositions(pose, position);
    if (bone.signals.length > 0) publishBones(pose, bone, epoch);
    for (let i = 0; i < local.signals.length; i++) local.signals[i].publish();
  }

  private link(kind: keyof Values, member: Member, signal: AnySignal, isWatched: boolean): void {
    if (!member.isInTree) return;
    const readers = this.readers[kind === "local" ? "local" : "world"];
    // Filling an array in order keeps V8 from turning it into a hash table.
    while (readers.length < this.pose.model.nodes.length) readers.push(undefined);
    for (const node of this.nodesRead(kind, member.index)) {
      const own = readers[node];
      if (!isWatched) own!.splice(own!.lastIndexOf(signal), 1);
      else if (own) own.push(signal);
      else readers[node] = [signal];
    }
  }

  /** A tail is a child of its bone's node, so it goes stale whenever that does. */
  private nodesRead(kind: keyof Values, index: number): number[] {
    if (kind !== "bone") return [index];
    const { node, joint, tail } = this.pose.model.bones[index];
    return [tail < 0 ? node : tail, ...(joint === node ? [] : [joint])];
  }

  /** What it still owes goes to the commit's queue. */
  private dropPlan(): void {
    for (const streams of Object.values<FrameStreams<unknown>>(this.plan?.streams ?? {})) {
      streams.close();
      if (this.isOwed) streams.signals.forEach(publishAtCommit);
    }
    this.isOwed = false;
    this.plan = null;
  }

  private planFrame(): FramePlan {
    const { animated } = this.pose.cache;
    const { parents } = this.pose.compiled;
    const isNeeded = new Uint8Array(parents.length + 1);
    const moving: Record<keyof Values, { signal: AnySignal; index: number }[]> = {
      world: [],
      position: [],
      bone: [],
      local: [],
    };
    const inTree = [...this.watched].filter(([, { member }]) => member.isInTree);
    for (const [signal, { kind, member }] of inTree.sort(([, a], [, b]) => a.member.index - b.member.index)) {
      const nodes = this.nodesRead(kind, member.index);
      if (kind !== "local") for (const node of nodes) isNeeded[node] = 1;
      if (!nodes.some((node) => (kind === "local" ? animated.flags : animated.moved)[node] === 1)) continue;
      moving[kind].push({ signal, index: member.index });
    }
    for (let node = parents.length - 1; node >= 0; node--) isNeeded[parents[node]] |= isNeeded[node];
    return {
      animated,
      streams: {
        world: new FrameStreams(moving.world),
        position: new FrameStreams(moving.position),
        bone: new FrameStreams(moving.bone),
        local: new FrameStreams(moving.local),
      },
      needed: placesOfOnes(isNeeded.subarray(0, -1)),
      needsAllAnimated: animated.nodes.every((node) => isNeeded[node] === 1),
    };
  }
}

function invalidateEach(readers: readonly (AnySignal[] | undefined)[], node: number): void {
  const signals = node < readers.length ? readers[node] : undefined;
  if (signals !== undefined) for (let i = 0; i < signals.length; i++) signals[i].invalidate();
}
