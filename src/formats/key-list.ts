import { PROPERTIES } from "../description/check-values.js";
import type { Placement } from "../math/transform.js";

type Key = readonly number[];

/** One property's value on each frame. The values go in a typed array, which is allocated only once they vary. */
export class KeyList {
  private first: Key = [];
  private packed: Float64Array | null = null;
  private pushed = 0;

  constructor(readonly length: number) {}

  static of(keys: readonly Key[]): KeyList {
    const list = new KeyList(keys.length);
    for (const key of keys) list.push(key);
    return list;
  }

  push(key: Key): void {
    if (this.pushed === 0) this.first = key;
    if (this.packed || key.some((value, i) => value !== this.first[i]))
      this.values().set(key, this.pushed * key.length);
    this.pushed++;
  }

  at(frame: number): Key {
    const { first, packed } = this;
    return packed ? first.map((_, i) => packed[frame * first.length + i]) : first;
  }

  /** Every key, end to end. */
  values(): Float64Array {
    const { first, length } = this;
    return (this.packed ??= new Float64Array(length * first.length).map((_, i) => first[i % first.length]));
  }

  /** Whether any key is further than `tolerance` from another, by default the first. */
  varies(tolerance = 0, from = this.first): boolean {
    const differs = (value: number, i: number): boolean => Math.abs(value - from[i % from.length]) > tolerance;
    return this.packed ? this.packed.some(differs) : this.first.some(differs);
  }
}

/** The keys of each of the placements that `at` gives for a time. */
export function placementKeys(
  times: Float64Array,
  at: (time: number) => readonly Placement[],
): Record<keyof Placement, KeyList>[] {
  const lists: Record<keyof Placement, KeyList>[] = [];
  const { length } = times;
  for (const time of times) {
    at(time).forEach((placement, i) => {
      lists[i] ??= { position: new KeyList(length), rotation: new KeyList(length), scale: new KeyList(length) };
      for (const property of PROPERTIES) lists[i][property].push(placement[property]);
    });
  }
  return lists;
}
