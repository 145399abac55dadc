// Hands a frame's values to their subscribers. There is one loop for each kind of value, so that V8 can inline all
// that it calls.

import type { Subscriber } from "rxjs";
import { sameBone, type BonePose } from "../math/bone-pose.js";
import { sameTransform, type Transform } from "../math/transform.js";
import { samePoint, type Vec3 } from "../math/vector.js";
import { boneBetween, boneIn } from "../runtime/bone-pose.js";
import type { Pose } from "../runtime/pose.js";
import { shared } from "../stream/commit.js";
import { throwLater, type Borrower, type Signal } from "../stream/signal.js";

/** The streams of one kind that follow the time, each with the index of its node or bone. */
export class FrameStreams<T> implements Borrower<T> {
  readonly signals: readonly Signal<T>[];
  readonly indices: Int32Array;
  /** For each signal that it has borrowed, the subscriber, or else null; and the last value. */
  readonly subscribers: (Subscriber<T> | null)[];
  values: T[];
  /** The first stream that has yet to hear of the present frame. */
  next: number;
  private borrowed = 0;
  private isClosed = false;

  constructor(streams: readonly { signal: Signal<unknown>; index: number }[]) {
    this.signals = streams.map(({ signal }) => signal as Signal<T>);
    this.indices = Int32Array.from(streams, ({ index }) => index);
    this.subscribers = streams.map(() => null);
    this.values = this.signals.map(({ current }) => current);
    this.next = streams.length;
  }

  /** The time has moved. The caller promises to publish at the commit. */
  invalidate(): void {
    const { signals, subscribers } = this;
    this.next = 0;
    if (this.borrowed === signals.length) return;
    for (let i = 0; i < signals.length; i++) if (subscribers[i] === null) signals[i].invalidateForOwner();
  }

  /** Gives every signal back, and borrows none again. */
  close(): void {
    this.isClosed = true;
    for (const signal of this.signals) signal.reclaim();
  }

  giveBack(place: number): { value: T; isOutdated: boolean } {
    this.subscribers[place] = null;
    this.borrowed--;
    return { value: this.values[place], isOutdated: place >= this.next };
  }

  /** A list that has just been made takes new objects with no bookkeeping for the garbage collector. */
  beginFrame(): T[] {
    return (this.values = this.borrowed > 0 ? this.values.slice() : this.values);
  }

  /** Publishes a signal that it has not borrowed, and then borrows it if it can. */
  publishUnborrowed(place: number, value: T): void {
    const signal = this.signals[place];
    signal.deliver(value);
    if (this.isClosed) return;
    if ((this.subscribers[place] = signal.lend(this, place)) === null) return;
    this.values[place] = signal.current;
    this.borrowed++;
  }
}

export function publishWorlds(pose: Pose, streams: FrameStreams<Transform>): void {
  const { indices, subscribers } = streams;
  const values = streams.beginFrame();
  for (let i = 0; i < subscribers.length; i++) {
    const subscriber = subscribers[i];
    const world = pose.world(indices[i]);
    streams.next = i + 1;
    if (subscriber === null) streams.publishUnborrowed(i, world);
    else if (world.position[0] !== values[i].position[0] || !sameTransform(values[i], world))
      emit(subscriber, (values[i] = world));
  }
}

export function publishPositions(pose: Pose, streams: FrameStreams<Vec3>): void {
  const { indices, subscribers } = streams;
  const values = streams.beginFrame();
  for (let i = 0; i < subscribers.length; i++) {
    const subscriber = subscribers[i];
    const position = pose.position(indices[i]);
    streams.next = i + 1;
    if (subscriber === null) streams.publishUnborrowed(i, position);
    else if (!samePoint(values[i], position)) emit(subscriber, (values[i] = position));
  }
}

/** The matrices were brought up to date in `epoch`. */
export function publishBones(pose: Pose, streams: FrameStreams<BonePose>, epoch: number): void {
  const { indices, subscribers } = streams;
  const { boneEnds } = pose.compiled;
  const { matrices } = pose.transforms;
  const values = streams.beginFrame();
  for (let i = 0; i < subscribers.length; i++) {
    const subscriber = subscribers[i];
    const at = 3 * (indices[i] & 0xffffff);
    // The short way is for a bone between two nodes, while no subscriber's batch has left the matrices stale.
    let bone =
      boneEnds[at + 1] >= 0 && shared.epoch === epoch
        ? boneBetween(matrices, 16 * (boneEnds[at] & 0xffffff) + 12, 16 * (boneEnds[at + 1] & 0xffffff) + 12)
        : null;
    if (bone === null || (boneEnds[at + 2] === 1 && bone.length === 0)) bone = boneIn(pose, indices[i]);
    streams.next = i + 1;
    if (subscriber === null) streams.publishUnborrowed(i, bone);
    else if (bone.tail[0] !== values[i].tail[0] || !sameBone(values[i], bone)) emit(subscriber, (values[i] = bone));
  }
}

/** RxJS catches what a subscriber throws, but not what its teardown does. */
function emit<T>(subscriber: Subscriber<T>, value: T): void {
  try {
    subscriber.next(value);
  } catch (error) {
    throwLater(error);
  }
}
