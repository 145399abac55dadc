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
  private terms: Float64Array | null = null;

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

  /**
   * Slerp's weights for the two keys, sin(tθ)/sin θ at t = 1 − fraction and t = fraction, as two polynomials in
   * cos θ − 1 (Eberly, "A Fast and Accurate Algorithm for Computing SLERP"). They spare each joint its trigonometry.
   */
  series(): Float64Array {
    const { fraction } = this;
    const series = (this.terms ??= new Float64Array(2 * TERMS).fill(NaN));
    if (series[TERMS] === fraction) return series;
    const rest = 1 - fraction;
    series[0] = rest;
    series[TERMS] = fraction;
    for (let i = 1; i < TERMS; i++) {
      const divisor = 1 / (i * (2 * i + 1));
      series[i] = series[i - 1] * (rest * rest - i * i) * divisor;
      series[TERMS + i] = series[TERMS + i - 1] * (fraction * fraction - i * i) * divisor;
    }
    return series;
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
