import { checkChoice, checkFields, checkList, checkPositive, refuse } from "../description/check-values.js";
import type { RigDescription } from "../description/description.js";
import { show } from "../description/errors.js";
import { DEFAULT_LIMITS, type Limits } from "../description/limits.js";
import { distinctNames } from "../description/names.js";
import { AXES, type Axis } from "../math/view.js";
import type { PositionChannels } from "./bvh/motion.js";
import { Reading } from "./reading.js";
import { bytesOf, filesInMemory, type FileSource, type SideFiles } from "./side-files.js";
import { decodeText, lineFinder } from "./text.js";

/** What `parseRig` and `loadRig` share. */
export interface ReadOptions {
  /** The file's name. Messages give it. */
  readonly name?: string;
  /** Overrides the file's up axis, or the guess. */
  readonly up?: Axis;
  /** BVH: whether a position channel replaces the joint's OFFSET (the default) or adds to it. */
  readonly positionChannels?: PositionChannels;
  readonly limits?: Partial<Limits>;
}

export interface ParseOptions extends ReadOptions {
  /** The buffers, textures and meshes that the model names, by path. Nothing else is ever read. */
  readonly files?: Readonly<Record<string, FileSource>>;
  /** STK articulation files, or CSV files of joint values, which become clips. The rig starts on the first of them. */
  readonly scripts?: readonly { readonly name: string; readonly source: FileSource }[];
}

const STK_SCRIPT = /^[ \t]*(new_articulation|spreadsheet)\b/im;

export function startReading(options: ParseOptions, sideFiles?: SideFiles): Reading {
  checkFields(options, ["name", "up", "positionChannels", "limits", "files", "scripts"], "the reading options");
  const limits = { ...DEFAULT_LIMITS };
  for (const [which, limit] of Object.entries(checkFields(options.limits ?? {}, Object.keys(limits), "limits"))) {
    limits[which as keyof Limits] = limit === Infinity ? limit : checkPositive(limit, `the "${which}" limit`);
  }
  return new Reading(options.name ?? "input", limits, sideFiles ?? filesInMemory(options.files ?? {}));
}

/** Reads any supported format, told from the content. A format's reader loads only when it is needed. */
export async function readDescription(
  source: FileSource,
  options: ParseOptions,
  sideFiles?: SideFiles,
): Promise<RigDescription> {
  const reading = startReading(options, sideFiles);
  const up = options.up === undefined ? {} : { up: checkChoice(options.up, AXES, "the up axis"), upIsGuess: false };
  const description = await readModel(contentOf(source, reading), reading, options).catch((error: unknown) => {
    // Limits that were raised can let a file past what the stack or an array holds.
    if (error instanceof RangeError)
      reading.fail(undefined, `the file is too large or too deep to read: ${error.message}`);
    throw error;
  });
  return withScripts({ ...description, ...up, name: reading.file, warnings: reading.warnings }, options);
}

function contentOf(source: FileSource, reading: Reading): string | Uint8Array {
  if (typeof source !== "string" && !ArrayBuffer.isView(source) && !(source instanceof ArrayBuffer)) {
    refuse("a rig's source", "text or bytes", source);
  }
  const content = typeof source === "string" ? source : bytesOf(source);
  reading.spend("bytes", content.length);
  return content;
}

async function readModel(
  content: string | Uint8Array,
  reading: Reading,
  options: ReadOptions,
): Promise<RigDescription> {
  if (typeof content !== "string" && String.fromCharCode(...content.subarray(0, 4)) === "glTF") {
    const [{ openGlb }, { readGltf }] = await Promise.all([
      import("./gltf/container.js"),
      import("./gltf/read-gltf.js"),
    ]);
    const { json, binary } = openGlb(content, reading);
    return readGltf(json, binary, reading);
  }
  const text = decodeText(content);
  const start = text.search(/\S/);
  if (start < 0) reading.fail(1, "the file is empty");
  const opening = text.slice(start, start + 200);
  if (opening.startsWith("<")) return readXml(text, reading);
  if (opening.startsWith("{")) return readJson(text, reading);
  if (/^(hierarchy|root)\b/i.test(opening)) {
    const { readBvh } = await import("./bvh/read-bvh.js");
    return readBvh(
      text,
      reading,
      checkChoice(options.positionChannels ?? "replace", ["replace", "add"], "positionChannels"),
    );
  }
  const isBinary = /[^\P{Cc}\s]/u.test(opening);
  if (!isBinary && /^[ \t]*(component|boundradius)[ \t]/im.test(text))
    return (await import("./stk/read-mdl.js")).readMdl(text, reading);
  const line = lineFinder(text.slice(0, start))(start);
  if (/\.[ct]sv$/i.test(reading.file))
    reading.fail(line, "this is a table of joint values, which moves a model: open the model, with this as its script");
  if (STK_SCRIPT.test(text)) {
    reading.fail(
      line,
      "this is an STK articulation file, which moves a model: open the model, with this as its script",
    );
  }
  const found = isBinary ? "it holds binary data" : `it begins with ${show(/.{1,30}/.exec(opening)?.[0])}`;
  return reading.fail(line, `this is not BVH, glTF, URDF, an STK model, VirChor XML or a .rig.json: ${found}`);
}

async function readXml(text: string, reading: Reading): Promise<RigDescription> {
  const top = (await import("./xml.js")).parseXml(text, reading);
  if (top[0]?.tag === "robot") return (await import("./urdf/read-urdf.js")).readUrdf(top[0], reading);
  if (top[0]?.tag === "collada" || top[0]?.tag === "sdf")
    top[0].fail(`this is ${top[0].tag.toUpperCase()}, which is not read as a rig`);
  return (await import("./virchor/read-virchor.js")).readVirChor(top, reading);
}

async function readJson(text: string, reading: Reading): Promise<RigDescription> {
  const [{ parseJson }, { FORMAT, readRigJson }] = await Promise.all([
    import("./json.js"),
    import("./rig-json/rig-json.js"),
  ]);
  const json = parseJson(text, reading);
  if (json.get("format").value === FORMAT) return readRigJson(json, reading);
  if (json.get("asset").exists) return (await import("./gltf/read-gltf.js")).readGltf(json, undefined, reading);
  return reading.fail(
    1,
    `this JSON is neither glTF, which has an "asset", nor a .rig.json, which has "format": "${FORMAT}"`,
  );
}

async function withScripts(
  description: RigDescription,
  { scripts = [], limits }: ParseOptions,
): Promise<RigDescription> {
  if (checkList(scripts, "scripts").length === 0) return description;
  const [{ readScript }, { readCsv }] = await Promise.all([
    import("./stk/read-script.js"),
    import("./csv/read-csv.js"),
  ]);
  const { clips = [], controls = [], warnings = [] } = description;
  const readings = scripts.map(({ name }) => startReading({ name, limits }));
  const added = scripts.map(({ name, source }, i) => {
    const text = decodeText(contentOf(source, readings[i]));
    const isTable = /\.[ct]sv$/i.test(name) || (/\.txt$/i.test(name) && !STK_SCRIPT.test(text));
    return (isTable ? readCsv : readScript)(text, readings[i], controls);
  });
  const names = distinctNames([...clips, ...added].map(({ name }) => name));
  return {
    ...description,
    clips: [...clips, ...added].map((clip, i) => ({ ...clip, name: names[i] })),
    pose: { ...description.pose, clip: names[clips.length] },
    warnings: [...warnings, ...readings.flatMap((reading) => reading.warnings)],
  };
}
