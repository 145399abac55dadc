import { show } from "../description/errors.js";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** No real length, angle or time is larger than this, and products of larger numbers would overflow. */
const LARGEST = 1e30;
/** Smaller numbers are read as 0, since dividing by one would overflow. */
const SMALLEST = 1e-100;

/** A decimal number, or NaN. `Number` alone would take "", "0x10" and "Infinity". */
export function parseDecimal(text: string): number {
  const value = DECIMAL.test(text) ? Number(text) : NaN;
  if (Math.abs(value) < SMALLEST) return 0;
  return Math.abs(value) <= LARGEST ? value : NaN;
}

/** Why `parseDecimal` refused `text`. */
export function notANumber(text: string): string {
  if (DECIMAL.test(text)) return `${show(text)} is too large`;
  const hint = /^[+-]?\d+,\d+$/.test(text) ? " (write decimals with a point, not a comma)" : "";
  return `${show(text)} is not a number${hint}`;
}
