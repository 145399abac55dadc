import { InvalidArgumentError, Option, type Command } from "commander";
import { printable, show } from "../description/errors.js";
import { DEFAULT_LIMITS } from "../description/limits.js";
import { parseDecimal } from "../formats/numbers.js";
import { RigError, type Axis, type ReadOptions, type Rig, type TrajectoryOptions } from "../index.js";
import { AXES, VIEWS } from "../math/view.js";
import { loadRig } from "../node/index.js";

export interface RigFlags {
  clip?: string;
  rest?: boolean;
  set?: [string, number][];
  script?: string[];
  package?: [string, string][];
  root?: string[];
  start?: string[];
  up?: Axis;
  positionChannels?: ReadOptions["positionChannels"];
  limit?: [string, number][];
}

export interface SampleFlags {
  node?: string[];
  bone?: string[];
  at?: number;
  from?: number;
  to?: number;
  fps?: number;
}

export function number(text: string): number {
  const value = parseDecimal(text);
  if (Number.isNaN(value)) throw new InvalidArgumentError("It is not a number.");
  return value;
}

export function positive(text: string): number {
  if (number(text) <= 0) throw new InvalidArgumentError("It must be more than 0.");
  return number(text);
}

export function pixels(text: string): number {
  if (number(text) < 100 || number(text) > 20_000) throw new InvalidArgumentError("It must be from 100 to 20000.");
  return number(text);
}

function repeatable<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

/** Splits at the last `=`, since a name may hold one. */
function assignment(text: string): [string, number] {
  const at = text.lastIndexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write it as NAME=NUMBER.");
  return [text.slice(0, at), number(text.slice(at + 1))];
}

function packageFolder(text: string): [string, string] {
  const [, name, folder] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError("Write it as NAME=FOLDER.");
  return [name, folder];
}

/** Adds a command that reads a rig. */
export function rigCommand(program: Command, name: string, description: string, file = "<file>", before = ""): Command {
  return program
    .command(`${name} ${before}`.trim())
    .description(description)
    .argument(file, "a BVH, glTF, GLB, URDF, STK .mdl, VirChor XML or .rig.json file")
    .optionsGroup("Reading the rig:")
    .option("--clip <name>", 'the clip, by name or "#index" (default: the first)')
    .addOption(new Option("--rest", "no clip: the rest pose").conflicts("clip"))
    .option("--set <control=value>", "set a control, in its own unit; repeatable", repeatable(assignment))
    .option(
      "--script <file>",
      "play an STK articulation file, or a CSV of joint values, as a clip; repeatable",
      repeatable(String),
    )
    .option("--package <name=folder>", "where a ROS package is; repeatable", repeatable(packageFolder))
    .option("--root <folder>", "another folder in which the model may name files; repeatable", repeatable(String))
    .option("--start <id>", "start an interpolator at time 0; repeatable", repeatable(String))
    .addOption(new Option("--up <axis>", "the up axis, in place of the file's or the guess").choices(AXES))
    .addOption(new Option("--position-channels <how>", "what BVH positions do to OFFSET").choices(["replace", "add"]))
    .option(
      "--limit <name=n>",
      `raise a limit (${Object.keys(DEFAULT_LIMITS).join(", ")}); repeatable`,
      repeatable(assignment),
    )
    .optionsGroup("Options:");
}

export function withSampling(command: Command): Command {
  return command
    .option("--node <name>", "follow a node's origin; repeatable", repeatable(String))
    .option("--bone <name>", "follow a bone's tail; repeatable", repeatable(String))
    .addOption(new Option("--at <seconds>", "one time only").argParser(number).conflicts(["from", "to", "fps"]))
    .option("--from <seconds>", "the first time (default: the clip's start)", number)
    .option("--to <seconds>", "the last time (default: the clip's end)", number)
    .option("--fps <n>", "samples a second (default: the clip's own rate)", positive);
}

export function withPicture(
  command: Command,
  {
    extensions = ["svg"],
    views = VIEWS,
    viewHelp,
  }: { extensions?: string[]; views?: readonly string[]; viewHelp: string },
): Command {
  const formats = extensions.map((extension) => extension.toUpperCase()).join(" or ");
  // This also keeps a slip of the hand from writing a picture over the model.
  const picturePath = (path: string): string => {
    if (extensions.includes(/\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? "svg")) return path;
    throw new InvalidArgumentError(`Only ${formats} is written: end the name in .${extensions.join(" or .")}.`);
  };
  return command
    .requiredOption("-o, --output <file>", `the ${formats} file to write`, picturePath)
    .addOption(new Option("--view <view>", viewHelp).choices(views))
    .option("--width <pixels>", "the picture's width", pixels);
}

export async function openRig(file: string, flags: RigFlags, onRead?: (path: string) => void): Promise<Rig> {
  const { up, positionChannels, limit = [], script: scripts, root: roots } = flags;
  const packages = Object.fromEntries(flags.package ?? []);
  const rig = await loadRig(file, {
    up,
    positionChannels,
    scripts,
    roots,
    packages,
    limits: Object.fromEntries(limit),
    onRead,
  });
  if (flags.rest || flags.clip !== undefined) rig.clip.set(flags.clip ?? null);
  for (const [name, value] of flags.set ?? []) rig.control(name).set(value);
  for (const id of flags.start ?? []) rig.interpolator(id).start();
  return rig;
}

export function samplingOf({ node, bone, at, from = at, to = at, fps }: SampleFlags): TrajectoryOptions {
  return { nodes: node, bones: bone, from, to, fps };
}

export function requireTarget({ node, bone }: SampleFlags): void {
  if (!node && !bone)
    throw new RigError("say what to plot with --node NAME or --bone NAME; rigstream info FILE lists them");
}

/** Call when nothing can fail any more, so that bad input gets its one line alone. */
export function printWarnings(rig: Rig, more: readonly string[] = []): void {
  for (const warning of [...warningsOf(rig), ...more]) console.error(`warning: ${warning}`);
}

export function warningsOf(rig: Rig): string[] {
  const clamped = rig.controls.filter(({ clamped$ }) => clamped$.value);
  return [
    ...rig.warnings,
    ...clamped.map(({ name, value, min, max }) =>
      printable(`${show(name)} is clamped to ${value}; its range is ${min} to ${max}`),
    ),
  ];
}
