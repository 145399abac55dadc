// Hands a frame's values to their subscribers. There is one loop for each kind of value, so that V8 can inline all
// that it calls.

import type { BonePose } from "../math/bone-pose.js";
import { sameTransform, type Transform } from "../math/transform.js";
import type { Vec3 } from "../math/vector.js";
import { packBones, unpackBone } from "../runtime/bone-pose.js";
import { packPositions } from "../runtime/passes/local-to-world.js";
import type { Pose } from "../runtime/pose.js";
import type { Signal } from "../stream/signal.js";

/**
 * Watched streams of one kind, each with the index of its node or bone. Their last values are kept packed as well, and
 * new ones are compared with those, which costs less than going through the objects that were emitted.
 */
export class Watched<T> {
  readonly signals: readonly Signal<T>[];
  readonly indices: Int32Array;
  readonly packed: Float64Array;
  readonly isNew: Uint8Array;
  /** The version of each stream that `packed` stands for. An edit that the stream emits by itself leaves it behind. */
  readonly versions: number[];

  constructor(streams: readonly { signal: Signal<unknown>; index: number }[], width: number) {
    this.signals = streams.map(({ signal }) => signal as Signal<T>);
    this.indices = Int32Array.from(streams, ({ index }) => index);
    this.packed = new Float64Array(width * streams.length);
    this.isNew = new Uint8Array(streams.length);
    this.versions = streams.map(() => -1);
  }
}

export function publishWorlds(pose: Pose, { signals, indices }: Watched<Transform>): void {
  for (let i = 0; i < signals.length; i++) {
    const signal = signals[i];
    if (!signal.onlyAwaitsValue) {
      signal.publish();
      continue;
    }
    const world = pose.world(indices[i]);
    if (world.position[0] === signal.current.position[0] && sameTransform(signal.current, world)) signal.keep();
    else signal.deliver(world);
  }
}

export function publishPositions(pose: Pose, { signals, indices, packed, isNew, versions }: Watched<Vec3>): void {
  packPositions(pose.transforms, indices, packed, isNew);
  for (let i = 0; i < signals.length; i++) {
    const signal = signals[i];
    if (signal.version !== versions[i] || !signal.onlyAwaitsValue) versions[i] = publishAlone(signal);
    else if (isNew[i] === 0) signal.keep();
    else versions[i] = signal.deliver(pointAt(packed, i));
  }
}

export function publishBones(pose: Pose, { signals, indices, packed, isNew, versions }: Watched<BonePose>): void {
  packBones(pose, indices, packed, isNew);
  for (let i = 0; i < signals.length; i++) {
    const signal = signals[i];
    if (signal.version !== versions[i] || !signal.onlyAwaitsValue) versions[i] = publishAlone(signal);
    else if (isNew[i] === 0) signal.keep();
    else versions[i] = signal.deliver(unpackBone(packed, i));
  }
}

/** Returns the version of the frame's value, which a subscriber's batch may move on from before `publish` returns. */
function publishAlone(signal: Signal<unknown>): number {
  signal.refresh();
  const { version } = signal;
  signal.publish();
  return version;
}

function pointAt(packed: Float64Array, place: number): Vec3 {
  const at = 3 * (place & 0xffffff);
  const x = packed[at], y = packed[at + 1], z = packed[at + 2]; // prettier-ignore
  return [x, y, z];
}
