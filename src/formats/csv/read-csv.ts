// A table of joint values as a clip: a column for the time, and one for each control.

import { dsvFormat } from "d3-dsv";
import { DEFAULT_FPS } from "../../description/check-clip.js";
import type { ClipDescription, ControlDescription } from "../../description/description.js";
import { count, show } from "../../description/errors.js";
import { suggest } from "../../description/names.js";
import { DEGREE } from "../../math/vector.js";
import { notANumber, parseDecimal } from "../numbers.js";
import type { ReadContext } from "../read-context.js";

interface Line {
  readonly line: number;
  readonly cells: readonly string[];
}

const SEPARATORS = ["\t", ";", ",", "|", " "];
/** A title, a source and the like may stand above the header. */
const MAX_LINES_ABOVE_HEADER = 50;
const TIME = /^%?(t|time|times|timestamp|time_?stamp|stamp|secs?|seconds|elapsed|time_from_start)$/;
/** A comment line begins with `#`. So does a spreadsheet's error, such as #N/A, which must be reported instead. */
const COMMENT = /^#(?!N\/A|[A-Z/0]+[!?]|#{3,}[,;\t|])/;
const COUNTER = /^(|frame|index|sample|row|#)$/;
/** The size of each unit of time, angle and length, in seconds, radians and metres. */
const UNITS = [
  { s: 1, sec: 1, secs: 1, seconds: 1, ms: 1e-3, us: 1e-6, µs: 1e-6, ns: 1e-9, min: 60 },
  { rad: 1, radians: 1, deg: DEGREE, degrees: DEGREE, "°": DEGREE },
  { m: 1, cm: 0.01, mm: 0.001 },
].map((factors) => new Map(Object.entries(factors)));
/** Times that begin after this many seconds are taken for clock times, and are counted from the first row. */
const LATEST_START = 600;

export function readCsv(text: string, context: ReadContext, controls: readonly ControlDescription[]): ClipDescription {
  const find = headerMatcher(controls);
  const { header, rows, separator } = findTable(text, context, controls, (cell) => find(cell).control !== undefined);
  const units = rows[0]?.cells.every((cell) => /^[[(]?([a-zµ°]*|-)[\])]?$/i.test(cell))
    ? rows.shift()!.cells.map((cell) => cell.replace(/[[\]()-]/g, "").toLowerCase())
    : [];
  if (rows.length === 0) context.fail(header.line, "there are no rows of values under the header");
  for (const { line, cells } of rows) {
    const hint =
      separator === "," && cells.length > header.cells.length
        ? "; with decimal commas, the columns need another separator, such as ;"
        : "";
    if (cells.length < header.cells.length || cells.slice(header.cells.length).some(Boolean))
      context.fail(
        line,
        `this row has ${count(cells.length, "value")}, but the header has ${count(header.cells.length, "column")}${hint}`,
      );
  }
  const columns = header.cells.map((cell, place) => ({
    cell,
    place,
    ...find(cell),
    ...(units[place] && { unit: units[place] }),
  }));

  /** Null for an empty cell. */
  const valuesIn = (
    { cell, place, unit }: (typeof columns)[0],
    wanted: string | null | undefined,
  ): (number | null)[] => {
    const scale = UNITS.find((own) => own.has(wanted ?? ""));
    const factor =
      unit === undefined || !scale
        ? 1
        : (scale.get(unit) ??
            context.fail(header.line, `the unit ${show(unit)} of ${show(cell)} does not convert to ${wanted}`)) /
          scale.get(wanted!)!;
    const withPoint = rows.find(({ cells }) => cells[place].includes("."));
    return rows.map(({ line, cells }) => {
      if (cells[place] === "") return null;
      if (withPoint && cells[place].includes(","))
        context.fail(
          line,
          `${show(cells[place])} has a comma, but line ${withPoint.line} has a decimal point; write ${show(cell)} one way, with no thousands separator`,
        );
      const value = parseDecimal(cells[place].replace(",", ".").replace("−", "-"));
      return Number.isNaN(value)
        ? context.fail(line, `under ${show(cell)}, ${notANumber(cells[place])}`)
        : value * factor;
    });
  };

  const clock = columns.find(({ control, bare }) => !control && TIME.test(bare));
  if (!clock)
    context.warn(header.line, `there is no column named time, so the rows are taken to be ${DEFAULT_FPS} a second`);
  const stamps = clock ? valuesIn(clock, "s") : rows.map((_, row) => row / DEFAULT_FPS);
  stamps.forEach((time, row) => {
    if (time === null) context.fail(rows[row].line, "this row has no time");
    if (time < stamps[row - 1]!) context.fail(rows[row].line, `the time goes back from ${stamps[row - 1]} to ${time}`);
  });
  const origin = stamps[0]! < 0 || stamps[0]! > LATEST_START ? stamps[0]! : 0;
  const huge = rows.find((_, row) => Math.abs(stamps[row]!) > 1e11);
  if (huge)
    context.fail(
      huge.line,
      `${show(huge.cells[clock!.place])} is too large for seconds; give the unit in the header, as in "time (ns)"`,
    );
  if (origin !== 0) context.warn(rows[0].line, `the times are counted from the first, ${origin}`);
  const times = Float64Array.from(stamps, (time) => time! - origin);

  const seen = new Set<ControlDescription>();
  const curves = columns.flatMap((column) => {
    const { cell, control, bare } = column;
    if (!control && column !== clock && !COUNTER.test(bare))
      context.warn(header.line, `the column ${show(cell)} names no control, and is skipped`);
    if (control?.mimic)
      context.warn(header.line, `${show(control.name)} mimics another control, so its column is skipped`);
    if (!control || control.mimic) return [];
    if (seen.has(control)) context.fail(header.line, `two columns name the control ${show(control.name)}`);
    seen.add(control);
    const values = valuesIn(column, control.unit);
    const given = values.filter((value) => value !== null);
    if (given.length === 0) context.warn(header.line, `the column ${show(cell)} is empty`);
    const [min, max] = [control.min ?? -Infinity, control.max ?? Infinity];
    const outside = values.findIndex((value) => value !== null && (value < min - 1e-3 || value > max + 1e-3));
    if (outside >= 0)
      context.warn(
        rows[outside].line,
        `${show(control.name)} leaves its range, ${min} to ${max}, and is clamped${control.unit === "rad" && !column.unit ? '; for degrees, add "(deg)" to its header' : ""}`,
      );
    return given.length === 0
      ? []
      : [
          {
            control: control.name,
            times: given.length === values.length ? undefined : times.filter((_, row) => values[row] !== null),
            values: Float64Array.from(given),
          },
        ];
  });
  const span = times.at(-1)! - times[0];
  return {
    name: context.stem,
    times,
    curves,
    start: times[0],
    fps: span > 0 ? Number(((times.length - 1) / span).toPrecision(9)) : undefined,
  };
}

/** Reads a header's cell: a control's name in any case, or its command's, with a unit in brackets or after `_`. */
function headerMatcher(
  controls: readonly ControlDescription[],
): (cell: string) => { control?: ControlDescription; bare: string; unit?: string } {
  const loose = (name: string): string => name.toLowerCase().replace(/[\s_]+/g, "_");
  const named = (name: string): ControlDescription | undefined => {
    const alike = controls.filter((own) =>
      [own.name, own.name.slice(own.articulation ? own.articulation.length + 1 : 0)].map(loose).includes(loose(name)),
    );
    return (
      controls.find((own) => own.name === name || `'${own.name}` === name) ??
      (alike.length === 1 ? alike[0] : undefined)
    );
  };
  return (cell) => {
    const [, name = cell, unit] =
      (!named(cell) &&
        (/^(.*?) ?[[(]([^[\]()]+)[\])]$/.exec(cell) ?? /^(.*)_(s|ms|us|ns|rad|deg|m|mm)$/i.exec(cell))) ||
      [];
    return { control: named(name), bare: name.toLowerCase(), unit: unit?.toLowerCase() };
  };
}

/** Tries each early line as the header with each separator, and takes the pair in which most cells name a control. */
function findTable(
  text: string,
  context: ReadContext,
  controls: readonly ControlDescription[],
  isControl: (cell: string) => boolean,
): { header: Line; rows: Line[]; separator: string } {
  const lines: { own: string; line: number }[] = [];
  const pattern = /([^\r\n]*)(?:\r\n?|\n|$)/y;
  for (let line = 1; pattern.lastIndex < text.length; line++) {
    const own = pattern.exec(text)![1];
    if (/[^\s,;|"]/.test(own)) context.enforce("frames", lines.push({ own, line }) - MAX_LINES_ABOVE_HEADER, line);
  }
  if (lines.length === 0) context.fail(1, "the file is empty");
  const splitter = (separator: string): ((line: (typeof lines)[0]) => Line) => {
    const format = dsvFormat(separator);
    return ({ own, line }) => ({
      line,
      cells: (format.parseRows(separator === " " ? own.trim().replace(/\s+/g, " ") : own)[0] ?? []).map((cell) =>
        cell.trim(),
      ),
    });
  };
  const candidates = SEPARATORS.flatMap((separator) =>
    lines.slice(0, MAX_LINES_ABOVE_HEADER).map((line, place) => {
      const header = splitter(separator)({ ...line, own: line.own.replace(/^#\s*/, "") });
      return {
        separator,
        place,
        header,
        score: header.cells.filter((cell) => cell.length < 300 && (isControl(cell) || TIME.test(cell.toLowerCase())))
          .length,
        names: header.cells.slice(0, 2000).some(isControl),
      };
    }),
  );
  const best = candidates.filter(({ names }) => names).sort((a, b) => b.score - a.score || a.place - b.place)[0];
  if (!best)
    return context.fail(
      lines[0].line,
      `no column names a control of the model; ${suggest(
        "control",
        lines[0].own.split(/[,;\t|]/)[1] ?? "",
        controls.map(({ name }) => name),
      )}`,
    );
  const { separator, place, header } = best;
  const cells = header.cells.slice(0, header.cells.findLastIndex(Boolean) + 1);
  context.spendFrames(lines.length - place - 1, cells.length, header.line);
  return {
    separator,
    header: { ...header, cells },
    rows: lines
      .slice(place + 1)
      .filter(({ own }) => !COMMENT.test(own))
      .map(splitter(separator)),
  };
}
