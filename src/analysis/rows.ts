import { checkChoice, checkFields, checkList, checkPositive } from "../description/check-values.js";
import { groupBy } from "../math/group-by.js";

/** One number at one time: a tidy row for Plot or CSV. */
export interface Row {
  readonly time: number;
  /** The name, the quantity and the axis in one label, which tells one line of a plot from another. */
  readonly series: string;
  readonly name: string;
  readonly quantity: string;
  /** "" for a quantity of one number. */
  readonly axis: string;
  readonly value: number;
  readonly unit: string;
}

export function bySeries<T extends Pick<Row, "series">>(rows: readonly T[]): Map<string, T[]> {
  return groupBy(checkList(rows, "the rows"), ({ series }) => series);
}

type WithNumbers<Field extends string> = Readonly<Record<Field, number | null>>;

/** The items with the lowest and the highest value of a field. A null is chosen only where all are null. */
function extremesOf<T extends WithNumbers<Field>, Field extends string>(items: readonly T[], field: Field): [T, T] {
  return [
    items.reduce((a, b) => ((b[field] ?? Infinity) < (a[field] ?? Infinity) ? b : a)),
    items.reduce((a, b) => ((b[field] ?? -Infinity) > (a[field] ?? -Infinity) ? b : a)),
  ];
}

export interface Range extends Omit<Row, "time" | "value"> {
  readonly min: number;
  readonly max: number;
  readonly range: number;
  readonly timeOfMin: number;
  readonly timeOfMax: number;
}

/** The lowest and highest value of each series, and when they occur. */
export function rangeOfMotion(rows: readonly Row[]): Range[] {
  return Array.from(bySeries(rows).values(), (own) => {
    const [{ time, value, ...labels }, highest] = extremesOf(own, "value");
    return {
      ...labels,
      min: value,
      max: highest.value,
      range: highest.value - value,
      timeOfMin: time,
      timeOfMax: highest.time,
    };
  });
}

/**
 * At most `points` rows of each series: its ends, and the lowest and highest of each stretch between, so that no peak
 * is lost.
 */
export function thin<T extends Pick<Row, "series" | "value">>(rows: readonly T[], points = 1000): T[] {
  const stretches = Math.max(1, Math.floor((checkPositive(points, "points") - 2) / 2));
  return [...bySeries(rows).values()].flatMap((own) =>
    own.length <= points ? own : peaksOf(own, stretches, ["value"]),
  );
}

/** Cuts one series into equal stretches, and keeps its ends and each stretch's lowest and highest in each field. */
export function peaksOf<T extends WithNumbers<Field>, Field extends string>(
  series: readonly T[],
  stretches: number,
  fields: readonly Field[],
): T[] {
  const kept = new Set([series[0], series.at(-1)]);
  const edge = (i: number): number => Math.floor((i * series.length) / stretches);
  for (let i = 0; i < stretches; i++) {
    const stretch = series.slice(edge(i), edge(i + 1));
    for (const field of fields) for (const item of extremesOf(stretch, field)) kept.add(item);
  }
  return series.filter((item) => kept.has(item));
}

/**
 * Puts takes on one time axis: each from 0 (`start`, the default), from 0 to 100 (`percent`), or as they are (`none`).
 */
export function overlayTakes(
  takes: Readonly<Record<string, readonly Row[]>>,
  options: { align?: "start" | "percent" | "none" } = {},
): (Row & { take: string })[] {
  const align = checkChoice(
    checkFields(options, ["align"], "the overlay's options").align ?? "start",
    ["start", "percent", "none"],
    "align",
  );
  return Object.entries(takes).flatMap(([take, rows]) => {
    const [first, last] = [Math.min, Math.max].map((pick) =>
      checkList(rows, "a take").reduce((found, { time }) => pick(found, time), rows[0]?.time),
    );
    const aligned = (time: number): number =>
      align === "none" ? time : align === "start" ? time - first : (100 * (time - first)) / (last - first || 1);
    return rows.map((row) => ({ ...row, time: aligned(row.time), series: `${row.series} (${take})`, take }));
  });
}
