import { expect } from "vitest";

/** Subscribes, and returns the growing list of what is emitted. `completed` and `error` say how it ended. */
export function record(stream) {
  const values = [];
  const note = (name, value) => Object.defineProperty(values, name, { value });
  const subscription = stream.subscribe({
    next: (value) => values.push(value),
    complete: () => note("completed", true),
    error: (error) => note("error", error),
  });
  return note("stop", () => subscription.unsubscribe());
}

/** Compares numbers, or lists of them nested to any depth. */
export function expectNear(actual, expected, tolerance = 1e-9) {
  const flat = (value) => (typeof value === "object" && value ? [...value].flatMap(flat) : [value]);
  const [got, wanted] = [flat(actual), flat(expected)];
  const isNear =
    got.length === wanted.length &&
    got.every((value, i) => typeof value === "number" && Math.abs(value - wanted[i]) <= tolerance);
  // Writing the numbers out costs more than comparing them, so it is done only for a failure.
  expect(isNear, isNear ? "" : `[${got}] should be within ${tolerance} of [${wanted}]`).toBe(true);
}

/** q and −q are the same rotation. */
export function expectSameRotation(actual, expected, tolerance) {
  const sign = Math.sign(actual.reduce((sum, value, i) => sum + value * expected[i], 0));
  expectNear(
    actual,
    expected.map((value) => sign * value),
    tolerance,
  );
}

export const radians = (degrees) => (degrees * Math.PI) / 180;
export const aboutZ = (degrees) => [0, 0, Math.sin(radians(degrees / 2)), Math.cos(radians(degrees / 2))];

/** How many times a polygon goes counter-clockwise round a point. */
export function winding(points, [x, y]) {
  const turns = points.map(([ax, ay], i) => {
    const [bx, by] = points[(i + 1) % points.length];
    return Math.atan2((ax - x) * (by - y) - (ay - y) * (bx - x), (ax - x) * (bx - x) + (ay - y) * (by - y));
  });
  return Math.round(turns.reduce((sum, turn) => sum + turn) / (2 * Math.PI)) + 0;
}
