import type { Command } from "commander";
import { firstFrameTime } from "../clip/timeline.js";
import { csvLine, QUATERNION_COLUMNS, tidy } from "../formats/csv/write-csv.js";
import { iterateTrajectory, type Sample } from "../index.js";
import {
  openRig,
  printWarnings,
  rigCommand,
  samplingOf,
  withSampling,
  type RigFlags,
  type SampleFlags,
} from "./options.js";
import { printLines } from "./output.js";

interface TraceFlags extends RigFlags, SampleFlags {
  rotations?: boolean;
  angles?: boolean;
  speeds?: boolean;
  json?: boolean;
}

type Column = [name: string, read: (sample: Sample) => string | number | null];

export function addTrace(program: Command): void {
  withSampling(rigCommand(program, "trace", "print world positions over time as CSV; all nodes by default"))
    .option("--rotations", "add the world rotation: qx, qy, qz, qw")
    .option("--angles", "add the joint angle, in degrees")
    .option("--speeds", "add the speed, in lengths a second")
    .option("--json", "print a JSON array of rows")
    .action(async (file: string, flags: TraceFlags) => {
      const rig = await openRig(file, flags);
      const sampling = samplingOf(flags);
      // Unlike a plot, a trace keeps a calibration frame.
      const first = firstFrameTime(rig.timeline$.value);
      const samples = iterateTrajectory(rig, {
        ...sampling,
        from: sampling.from ?? Math.min(first, sampling.to ?? first),
      });
      printWarnings(rig);
      await printLines((flags.json ? jsonLines : csvLines)(samples, columnsOf(flags)));
    });
}

function columnsOf({ rotations, angles, speeds }: TraceFlags): Column[] {
  const numbers = (...fields: ("time" | "x" | "y" | "z" | "angle" | "speed")[]): Column[] =>
    fields.map((field) => [field, (sample) => (sample[field] === null ? null : tidy(sample[field]))]);
  const quaternion = QUATERNION_COLUMNS.map((name, i): Column => [name, ({ rotation }) => tidy(rotation[i])]);
  return [
    ...numbers("time"),
    ["name", ({ name }) => name],
    ...numbers("x", "y", "z"),
    ...(rotations ? quaternion : []),
    ...(angles ? numbers("angle") : []),
    ...(speeds ? numbers("speed") : []),
  ];
}

function* csvLines(samples: Iterable<Sample>, columns: Column[]): Generator<string> {
  yield csvLine(columns.map(([name]) => name));
  for (const sample of samples) yield csvLine(columns.map(([, read]) => read(sample)));
}

function* jsonLines(samples: Iterable<Sample>, columns: Column[]): Generator<string> {
  let previous = "[";
  for (const sample of samples) {
    yield previous === "[" ? previous : `${previous},`;
    previous = JSON.stringify(Object.fromEntries(columns.map(([name, read]) => [name, read(sample)])));
  }
  yield `${previous}\n]`;
}
