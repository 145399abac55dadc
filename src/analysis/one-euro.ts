// Casiez, Roussel and Vogel's 1€ filter. Its state is plain data, so that a live window can go back to an earlier one.

export interface OneEuroOptions {
  /** In Hz, for a signal at rest. Lower takes out more jitter. */
  readonly cutoff: number;
  /** How many Hz the cutoff rises for each unit a second of speed. Higher takes out more lag. Default 0. */
  readonly beta?: number;
}

/** One number's filter after a reading. */
export interface OneEuroState {
  readonly value: number;
  /** The smoothed rate of change, which raises the cutoff. */
  readonly speed: number;
}

/** The state after a reading of `value` that comes `step` seconds after `last`. */
export function oneEuroStep(
  { cutoff, beta = 0 }: OneEuroOptions,
  last: OneEuroState | undefined,
  value: number,
  step: number,
): OneEuroState {
  if (!last) return { value, speed: 0 };
  const share = (frequency: number): number => 1 / (1 + 1 / (2 * Math.PI * frequency * step));
  const speed = last.speed + share(1) * ((value - last.value) / step - last.speed);
  return { speed, value: last.value + share(cutoff + beta * Math.abs(speed)) * (value - last.value) };
}
