// Each check throws a RigError that names `what`, or returns a private copy in canonical form.

import { fromAxisAngle, isUnit, normalise, type Quat } from "../math/quaternion.js";
import type { Placement } from "../math/transform.js";
import { magnitude, withLength, type Vec2, type Vec3 } from "../math/vector.js";
import type { RotationLike, TransformEdit } from "./description.js";
import { RigError, show, type Place } from "./errors.js";

export function refuse(what: string, expected: string, value: unknown): never {
  throw new RigError(
    value === undefined
      ? `${what} is missing; it must be ${expected}`
      : `${what} must be ${expected}, not ${show(value)}`,
  );
}

/** Runs checks, and gives their error a place in a file. */
export function checkAt<T>(place: Place, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof RigError && error.file === undefined ? new RigError(error.message, place) : error;
  }
}

export function checkNumber(value: unknown, what: string): number {
  if (!Number.isFinite(value)) refuse(what, "a finite number", value);
  // Adding 0 would turn −0 into 0 too, but into a new boxed number on every frame.
  return Object.is(value, -0) ? 0 : (value as number);
}

export function checkPositive(value: unknown, what: string): number {
  return checkNumber(value, what) > 0 ? (value as number) : refuse(what, "more than 0", value);
}

export function checkNotNegative(value: unknown, what: string): number {
  return checkNumber(value, what) >= 0 ? (value as number) + 0 : refuse(what, "0 or more", value);
}

export function checkBetween(value: unknown, min: number, max: number, what: string): number {
  const number = checkNumber(value, what);
  return number >= min && number <= max ? number : refuse(what, `from ${min} to ${max}`, value);
}

/** A time in an animation. Past these bounds, the quotient of two could overflow. */
export function checkSeconds(value: unknown, what: string): number {
  return Math.abs(checkBetween(value, -1e30, 1e30, what)) < 1e-30 ? 0 : (value as number);
}

export function checkBoolean(value: unknown, what: string): boolean {
  return typeof value === "boolean" ? value : refuse(what, "true or false", value);
}

export function checkName(value: unknown, what: string): string {
  return typeof value === "string" && value !== "" ? value : refuse(what, "a string that is not empty", value);
}

export function checkChoice<const T extends string>(value: unknown, choices: readonly T[], what: string): T {
  return choices.includes(value as T) ? (value as T) : refuse(what, `one of ${choices.join(", ")}`, value);
}

export function checkList<T>(value: readonly T[], what: string): readonly T[] {
  if (!Array.isArray(value)) refuse(what, "a list", value);
  return value as readonly T[];
}

/** Refuses a misspelt field, which would otherwise do nothing in silence. */
export function checkFields<T extends object>(value: T, fields: readonly string[], what: string): T {
  if (typeof value !== "object" || value === null || Array.isArray(value)) refuse(what, "an object", value);
  for (const field of Object.keys(value)) {
    if (!fields.includes(field))
      throw new RigError(`${what} has no field ${show(field)}; it takes ${fields.join(", ")}`);
  }
  return value;
}

export function isArrayLike(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

const isNotFinite = (value: unknown): boolean => !Number.isFinite(value);

export function checkNumbers(value: unknown, lengths: readonly number[], what: string): number[] {
  const numbers = Array.isArray(value) ? value.slice() : isArrayLike(value) ? Array.from(value) : null;
  if (!numbers || !lengths.includes(numbers.length) || numbers.findIndex(isNotFinite) >= 0) {
    refuse(what, `${lengths.join(" or ")} finite numbers`, numbers ?? value);
  }
  return numbers as number[];
}

export function checkVector(value: unknown, what: string): Vec3 {
  const [x, y, z = 0] = checkNumbers(value, [2, 3], what);
  return [x, y, z];
}

export function checkPoint(value: unknown, what: string): Vec2 {
  const [x, y] = checkNumbers(value, [2], what);
  return [x, y];
}

/** As a unit vector. */
export function checkDirection(value: unknown, what: string): Vec3 {
  const vector = checkVector(value, what);
  if (magnitude(vector) === 0) refuse(what, "a direction", vector);
  return isUnit(magnitude(vector) ** 2) ? vector : withLength(vector, 1);
}

function checkScale(value: unknown, what: string): Vec3 {
  const [x, y, z = 1] = checkNumbers(typeof value === "number" ? [value, value, value] : value, [2, 3], what);
  return [x, y, z];
}

export function checkRotation(value: unknown, what: string): Quat {
  if (typeof value === "number") return fromAxisAngle([0, 0, 1], checkNumber(value, what));
  if (typeof value === "object" && value !== null && "angle" in value) {
    const turn = value as Extract<RotationLike, { angle: number }>;
    const axis = checkVector(turn.axis, `${what}'s axis`);
    const angle = checkNumber(turn.angle, `${what}'s angle`);
    if (angle !== 0 && Math.hypot(...axis) === 0) refuse(`${what}'s axis`, "a direction", axis);
    return fromAxisAngle(axis, angle);
  }
  const [x, y, z, w] = checkNumbers(value, [4], what);
  const quaternion: Quat = [x, y, z, w];
  if (x === 0 && y === 0 && z === 0 && w === 0)
    throw new RigError(`${what} is a zero quaternion, which is no rotation`);
  return normalise(quaternion);
}

export const CHECK_PROPERTY = { position: checkVector, rotation: checkRotation, scale: checkScale };
export const PROPERTIES = ["position", "rotation", "scale"] as const;

/** Holds only the parts that `edit` gives. */
export function checkPlacement(edit: TransformEdit, what: string): Partial<Placement> {
  const { position, rotation, scale } = edit;
  const placement: { -readonly [Part in keyof Placement]?: Placement[Part] } = {};
  if (position !== undefined) placement.position = checkVector(position, `the position of ${what}`);
  if (rotation !== undefined) placement.rotation = checkRotation(rotation, `the rotation of ${what}`);
  if (scale !== undefined) placement.scale = checkScale(scale, `the scale of ${what}`);
  return placement;
}

/** An edit from `set`. A whole emitted transform is one too, so its matrix is let pass beside the other parts. */
export function checkEdit(edit: TransformEdit, what: string): Partial<Placement> {
  const isWhole = edit?.position !== undefined && edit.rotation !== undefined && edit.scale !== undefined;
  return checkPlacement(
    checkFields(edit, isWhole ? [...PROPERTIES, "matrix"] : PROPERTIES, `an edit of ${what}`),
    what,
  );
}
