import { SlerpSeries } from "../math/slerp-series.js";

/** Terms of the slerp series. Six keep its error under 1e-12 while `cos θ` is within `SERIES_RANGE` of 1. */
const TERMS = 6;
export const SERIES_RANGE = 0.02;

/** Where a time falls among a list of key times. All tracks on that list share one. */
export class KeyCursor {
  /** The last key at or before the time; the first key before them all. */
  key = 0;
  /** The way to the next key, from 0 up to but not including 1. */
  fraction = 0;
  /** Seconds from that key to the next, while between them. */
  span = 0;
  private slerp: SlerpSeries | null = null;

  constructor(
    private readonly times: Float64Array,
    private readonly steps: boolean,
  ) {}

  /** Returns whether the cursor moved. */
  seek(time: number): boolean {
    const { times } = this;
    const key = this.find(time);
    const between = !this.steps && key < times.length - 1 && time > times[key];
    const span = between ? times[key + 1] - times[key] : 0;
    const fraction = between ? (time - times[key]) / span : 0;
    if (key === this.key && fraction === this.fraction) return false;
    this.key = key;
    this.span = span;
    this.fraction = fraction;
    return true;
  }

  /** Slerp's weights for the two keys. */
  series(): Float64Array {
    return (this.slerp ??= new SlerpSeries(TERMS)).at(this.fraction);
  }

  private find(time: number): number {
    const { times } = this;
    let low = 0;
    let high = times.length - 1;
    // Playback seldom goes more than a few keys on.
    if (times[this.key] <= time) {
      low = this.key;
      if (low + 4 < high && times[low + 4] > time) high = low + 3;
    }
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (times[middle] <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
