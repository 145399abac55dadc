import { KeyCursor } from "../clip/key-cursor.js";
import type { TrackModel } from "../description/model.js";
import { NO_ROTATION, normalise, slerp, type Quat } from "../math/quaternion.js";
import type { Placement } from "../math/transform.js";

/** Straight from key to key, or not at all where the cursor steps. */
export function sampleLinear(
  keys: Float64Array,
  width: number,
  cursor: KeyCursor,
  out: Float64Array | number[],
  at: number,
): void {
  const { key, fraction } = cursor;
  const a = key * width;
  const b = fraction === 0 ? a : a + width;
  for (let i = 0; i < width; i++) out[at + i] = keys[a + i] + (keys[b + i] - keys[a + i]) * fraction;
}

/**
 * glTF's cubic Hermite spline: each key is an in-tangent, a value and an out-tangent, with tangents in units a second.
 */
export function sampleCubic(
  keys: Float64Array,
  width: number,
  cursor: KeyCursor,
  out: Float64Array | number[],
  at: number,
): void {
  const { key, fraction: t, span } = cursor;
  const a = (3 * key + 1) * width;
  const b = t === 0 ? a : a + 3 * width;
  const toward = t * t * (3 - 2 * t);
  const leaving = span * t * (1 - t) * (1 - t);
  const arriving = span * t * t * (t - 1);
  for (let i = 0; i < width; i++) {
    out[at + i] =
      keys[a + i] +
      (keys[b + i] - keys[a + i]) * toward +
      keys[a + width + i] * leaving +
      keys[b - width + i] * arriving;
  }
}

function cursorAt({ times, interpolation }: TrackModel, time: number): KeyCursor {
  const cursor = new KeyCursor(times, interpolation === "step");
  cursor.seek(time);
  return cursor;
}

/** One track's numbers at one time, each on its own. */
export function sampleNumbers(track: TrackModel, width: number, time: number): number[] {
  const numbers = new Array<number>(width);
  (track.interpolation === "cubic" ? sampleCubic : sampleLinear)(
    track.values,
    width,
    cursorAt(track, time),
    numbers,
    0,
  );
  return numbers;
}

function sampleRotation(track: TrackModel, time: number): Quat {
  if (track.interpolation === "cubic") {
    const numbers = sampleNumbers(track, 4, time);
    return numbers.some(Boolean) ? normalise(numbers as unknown as Quat) : NO_ROTATION;
  }
  const { key, fraction } = cursorAt(track, time);
  const keyAt = (i: number): Quat => [
    track.values[4 * i],
    track.values[4 * i + 1],
    track.values[4 * i + 2],
    track.values[4 * i + 3],
  ];
  return fraction === 0 ? keyAt(key) : slerp(keyAt(key), keyAt(key + 1), fraction);
}

/** `rest`, with what one node's tracks give in its place. `ClipSampler` does the same for a whole clip, faster. */
export function samplePlacement(tracks: readonly TrackModel[], time: number, rest: Placement): Placement {
  const placement: Record<keyof Placement, readonly number[]> = { ...rest };
  for (const track of tracks) {
    if (track.property === "weights") continue;
    placement[track.property] =
      track.property === "rotation" ? sampleRotation(track, time) : sampleNumbers(track, 3, time);
  }
  return placement as Placement;
}
