import { checkList } from "../../description/check-values.js";

/** Drops the rounding noise, so that 1e-17 reads as 0. */
export function tidy(value: number): number {
  return Math.round(value * 1e9) / 1e9 + 0;
}

/** A name as a CSV field. One that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvText(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Any flat rows, with the first one's fields as the header. Numbers are rounded to nine decimals. */
export function toCsv(rows: readonly object[]): string {
  const fields = Object.keys(checkList(rows, "the rows")[0] ?? {});
  const cell = (value: unknown): string =>
    typeof value === "number"
      ? String(tidy(value))
      : csvText(Array.isArray(value) ? value.join(" ") : String((value as string | null) ?? ""));
  const lines = [fields, ...rows.map((row) => fields.map((field) => (row as Record<string, unknown>)[field]))];
  return lines.map((cells) => `${cells.map(cell).join(",")}\n`).join("");
}
