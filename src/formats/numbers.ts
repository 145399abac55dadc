import { show } from "../description/errors.js";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Larger numbers are no length, angle or time, and their products would overflow into NaN. */
const LARGEST = 1e30;
/** Likewise, dividing by a smaller one. */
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
