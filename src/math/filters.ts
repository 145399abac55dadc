/**
 * A second-order Butterworth low-pass, run forward and then backward, so that it has no lag. Its gain at a frequency f
 * is 1 / (1 + (tan(πf/fps) / tan(π cutoff/fps))⁴). The ends are continued by point reflection, which keeps a ramp
 * straight.
 */
export function zeroPhaseButterworth(values: readonly number[], cutoff: number, fps: number): number[] {
  const k = Math.tan((Math.PI * cutoff) / fps);
  const norm = 1 / (1 + Math.SQRT2 * k + k * k);
  const [b, a1, a2] = [k * k * norm, 2 * (k * k - 1) * norm, (1 - Math.SQRT2 * k + k * k) * norm];
  const pass = (input: readonly number[]): number[] => {
    let [x1, x2, y1, y2] = [input[0], input[0], input[0], input[0]];
    return input.map((x) => {
      const y = b * (x + 2 * x1 + x2) - a1 * y1 - a2 * y2;
      x2 = x1;
      x1 = x;
      y2 = y1;
      y1 = y;
      return y;
    });
  };
  const padding = Math.min(values.length - 1, Math.ceil((4 * fps) / cutoff));
  const mirrored = (side: readonly number[]): number[] =>
    side.slice(1, padding + 1).map((value) => 2 * side[0] - value);
  const padded = [...mirrored(values).reverse(), ...values, ...mirrored(values.toReversed())];
  return pass(pass(padded).reverse())
    .reverse()
    .slice(padding, padding + values.length);
}

export interface OneEuroOptions {
  /** In Hz, for a signal at rest. Lower takes out more jitter. */
  readonly cutoff: number;
  /** How many Hz the cutoff rises for each unit a second of speed. Higher takes out more lag. Default 0. */
  readonly beta?: number;
}

/** Casiez, Roussel and Vogel's 1€ filter, for one number. Times must rise. */
export function oneEuro({ cutoff, beta = 0 }: OneEuroOptions): (time: number, value: number) => number {
  let last: { time: number; value: number; speed: number } | null = null;
  return (time, value) => {
    if (last) {
      const step = time - last.time;
      const share = (frequency: number): number => 1 / (1 + 1 / (2 * Math.PI * frequency * step));
      const speed = last.speed + share(1) * ((value - last.value) / step - last.speed);
      last = { time, speed, value: last.value + share(cutoff + beta * Math.abs(speed)) * (value - last.value) };
    }
    return (last ??= { time, value, speed: 0 }).value;
  };
}
