// The single elements of a VirChor scene: transformations, interpolators, points and bones.

import { checkInterpolator } from "../../description/check-interpolator.js";
import { checkAt, checkPlacement } from "../../description/check-values.js";
import type {
  BoneDescription,
  InterpolatorDescription,
  NodeDescription,
  Schedule,
  TransformEdit,
} from "../../description/description.js";
import { count, show } from "../../description/errors.js";
import type { Color } from "../../description/mesh-description.js";
import type { Vec3 } from "../../math/vector.js";
import type { ReadContext } from "../read-context.js";
import type { XmlElement } from "../xml/element.js";
import { blendsNodes } from "./scene.js";

/** The attributes that are read, or that only repeat what the content says. */
const ATTRIBUTES = new Map([
  ["node", ["id"]],
  ["transformation", ["id", "geometry", "x", "y", "z", "w", "angle"]],
  ["interpolator", ["id", "type", "size", "interpolator_type"]],
  ["schedule", ["id", "begin", "dur", "mode", "fill", "ini", "end", "repeatcount"]],
  ["point", ["id", "size", "x", "y", "z"]],
  ["bone", ["id", "xlink:href", "href", "joint", "x", "y", "z", "r", "g", "b", "a", "width"]],
  [
    "subdivision",
    [
      "id",
      "levels",
      "subdivision_algorithm",
      "subdivision_rendering",
      "flat_shading",
      "reversed_normals",
      "autoscale",
      "autocenter",
      "bones",
    ],
  ],
  ["color", ["id", "r", "g", "b", "a"]],
  ["material", ["id", "r", "g", "b", "a"]],
]);
/** Namespaces, and the sizes that VirChor allocates a mesh by. */
const IRRELEVANT_ATTRIBUTE = /^(xmlns|level0_|max_)/;

/** Warns of the attributes that are not read, and for a leaf of its children. */
export function warnOfUnread(element: XmlElement): void {
  const { tag, attributes, children } = element;
  for (const name of attributes.keys()) {
    if (!ATTRIBUTES.get(tag)!.includes(name) && !IRRELEVANT_ATTRIBUTE.test(name))
      element.warn(`${name} of <${tag}> is ignored`);
  }
  if (!["node", "interpolator", "subdivision"].includes(tag)) children.forEach((child) => child.skip());
}

function vectorOf(element: XmlElement, fallback: number): Vec3 {
  return [element.number("x", fallback), element.number("y", fallback), element.number("z", fallback)];
}

export function readTransformation(element: XmlElement, context: ReadContext): TransformEdit {
  warnOfUnread(element);
  const what = `<transformation> ${show(element.text("id") ?? "")}`;
  return checkAt({ file: context.file, line: element.line }, () => checkPlacement(geometryOf(element), what));
}

function geometryOf(element: XmlElement): TransformEdit {
  const geometry = element.required("geometry");
  switch (geometry.toLowerCase()) {
    case "translation":
      return { position: vectorOf(element, 0) };
    case "quaternion":
      return { rotation: [...vectorOf(element, 0), element.number("w", 0)] };
    case "rotation":
      return { rotation: { axis: vectorOf(element, 0), angle: element.number("angle") } };
    case "scale":
      return { scale: vectorOf(element, 1) };
    default:
      return element.fail(`the geometry ${show(geometry)} is not one of translation, quaternion, rotation, scale`);
  }
}

/** `idOf` names a key; ids must be distinct over the whole file. */
export function readInterpolator(
  element: XmlElement,
  id: string,
  idOf: (key: XmlElement) => string | undefined,
  context: ReadContext,
): InterpolatorDescription {
  warnOfUnread(element);
  const what = `interpolator ${show(id)}`;
  const schedules = element.all("schedule");
  // The keys of an interpolator of type `node` are subtrees, whose own nodes follow it.
  const keyTag = blendsNodes(element) ? "node" : "transformation";
  const keyElements = element.all(keyTag);
  for (const child of element.children) if (child.tag !== "schedule" && child.tag !== keyTag) child.skip();
  if (schedules.length === 0) element.fail(`${what} has no <schedule>`);
  schedules[1]?.warn(`${what} has ${schedules.length} schedules; only the first is used`);

  const transforms = keyElements.map((key) => (keyTag === "node" ? {} : readTransformation(key, context)));
  const kinds = transforms.map((transform) => Object.keys(transform)[0]);
  keyElements.forEach((key, i) => {
    if (kinds[i] !== kinds[0]) key.fail(`the keys of ${what} must be of one kind, but mix ${kinds[0]} and ${kinds[i]}`);
    if (i > 0 && Math.abs(key.number("angle", NaN) - keyElements[i - 1].number("angle", NaN)) > 180) {
      key.warn(`two keys of ${what} are over 180° apart, so it turns the short way; add keys between them`);
    }
  });
  const size = element.number("size", transforms.length);
  if (size !== transforms.length)
    element.warn(`${what} has size ${size} but ${count(transforms.length, "key")}; the keys are used`);

  const type = element.text("interpolator_type")?.toLowerCase() ?? "absolute-interpolation";
  if (type !== "absolute-interpolation" && type !== "stepwise-interpolation") {
    element.fail(`interpolator_type must be absolute-interpolation or stepwise-interpolation, not ${show(type)}`);
  }
  const interpolator = {
    id,
    keys: transforms.map((transform, i) => ({
      id: keyTag === "node" ? undefined : idOf(keyElements[i]),
      ...transform,
    })),
    schedule: readSchedule(schedules[0]),
    stepwise: type === "stepwise-interpolation",
  };
  const { line } = transforms.length < 2 ? element : schedules[0];
  checkAt({ file: context.file, line }, () => checkInterpolator(interpolator, id));
  return interpolator;
}

function readSchedule(element: XmlElement): Partial<Schedule> {
  warnOfUnread(element);
  const indefinite = element.text("repeatCount")?.toLowerCase() === "indefinite";
  return {
    begin: element.number("begin", 0),
    dur: element.number("dur"),
    mode: element.text("mode")?.toLowerCase() as Schedule["mode"],
    fill: element.text("fill")?.toLowerCase() as Schedule["fill"],
    ini: element.number("ini", 1),
    end: element.attributes.has("end") ? element.number("end") : undefined,
    repeatCount: indefinite ? "indefinite" : element.number("repeatCount", 1),
  };
}

export function readPoint(element: XmlElement): NodeDescription["point"] {
  warnOfUnread(element);
  return { position: vectorOf(element, 0), size: element.number("size", 0) };
}

export function readColor(element: XmlElement): Color | undefined {
  if (!["r", "g", "b", "a"].some((channel) => element.attributes.has(channel))) return undefined;
  return [element.number("r", 0), element.number("g", 0), element.number("b", 0), element.number("a", 1)];
}

/** Reads a bone's vector, colour and width. Its name and references need the whole scene. */
export function readBoneShape(element: XmlElement): Pick<BoneDescription, "vector" | "color" | "width" | "line"> {
  warnOfUnread(element);
  return {
    vector: vectorOf(element, 0),
    color: readColor(element),
    width: element.attributes.has("width") ? element.number("width") : undefined,
    line: element.line,
  };
}
