import type { Numbers } from "./measure.js";

/**
 * `values`, followed by their derivatives at `time` up to `order`. These are the derivatives of the parabola through
 * three readings, taken at rising `times`. Two readings give only the slope of their line, and fewer give no rate.
 */
export function withRates(
  time: number,
  values: Numbers,
  order: number,
  times: readonly number[],
  readings: readonly Numbers[],
): Numbers[] {
  if (order === 0 || readings.length < 2) return [values];
  const isParabola = readings.length > 2;
  // A parabola has the slope of a chord at the middle of that chord.
  const sinceMiddle = (time - times[0] + (time - times[1])) / 2;
  // This runs for every row, and plain loops over copies are much faster here than `map`.
  const rates = values.slice();
  const accelerations = isParabola && order > 1 ? values.slice() : null;
  for (let i = 0; i < values.length; i++) {
    const slope = (readings[1][i] - readings[0][i]) / (times[1] - times[0]);
    const nextSlope = isParabola ? (readings[2][i] - readings[1][i]) / (times[2] - times[1]) : slope;
    const acceleration = isParabola ? (2 * (nextSlope - slope)) / (times[2] - times[0]) : 0;
    rates[i] = slope + acceleration * sinceMiddle;
    if (accelerations) accelerations[i] = acceleration;
  }
  return accelerations ? [values, rates, accelerations] : [values, rates];
}
