import {
  checkBetween,
  checkBoolean,
  checkEdit,
  checkFields,
  checkList,
  checkName,
  checkNumber,
  checkNumbers,
  refuse,
} from "./check-values.js";
import type { Layer, LocalPose, Mask } from "./description.js";
import { RigError, show } from "./errors.js";
import type { LayerModel, Model, PoseModel } from "./model.js";
import { findClip, findNode } from "./queries.js";

export type Named = Pick<Model, "nodes" | "nodeIndex" | "clips" | "controlIndex">;

const LAYER_FIELDS = ["clip", "pose", "weight", "mask", "additive", "begin", "speed", "loop", "fadeIn", "fadeOut"];

export function checkPose(pose: LocalPose, model: Named): PoseModel {
  const nodes = checkList(pose.nodes ?? [], "the pose's nodes").map((entry) => {
    const { name, ...edit } = { ...entry };
    return [findNode(model, name), checkEdit(edit, `node ${show(name)}`)] as const;
  });
  const controls = checkList(pose.controls ?? [], "the pose's controls").map((entry) => {
    const { name, value } = checkFields(entry, ["name", "value"], "a control of the pose");
    return [model.controlIndex.find(name), checkNumber(value, `the value of control ${show(name)}`)] as const;
  });
  return { nodes: new Map(nodes), controls: new Map(controls) };
}

export function checkWholePose(pose: LocalPose, model: Named): PoseModel {
  return checkPose(checkFields(pose, ["nodes", "controls"], "a pose"), model);
}

/** A weight for each node. */
export function checkMask(mask: Mask | undefined, model: Named): Float64Array {
  const weights = new Float64Array(model.nodes.length);
  if (mask === undefined) return weights.fill(1);
  if (typeof mask !== "object" || mask === null) refuse("a mask", "a list of nodes, or weights by node", mask);
  const entries = Array.isArray(mask) ? (mask as string[]).map((name) => [name, 1] as const) : Object.entries(mask);
  // Parents first, so that a deeper entry wins.
  for (const [node, weight] of entries
    .map(([name, weight]) => [findNode(model, name), checkBetween(weight, 0, 1, `the mask of ${show(name)}`)])
    .sort(([a], [b]) => a - b)) {
    weights.fill(weight, node, model.nodes[node].subtreeEnd);
  }
  return weights;
}

export function checkLayers(layers: readonly Layer[], model: Named): LayerModel[] {
  return checkList(layers, "the layers").map((layer, i) => {
    const what = `layer ${i + 1}`;
    const { clip, pose, mask } = checkFields(layer, LAYER_FIELDS, what);
    if ((clip === undefined) === (pose === undefined)) throw new RigError(`${what} needs either a clip or a pose`);
    const checkFade = (field: "fadeIn" | "fadeOut"): [number, number] | null => {
      if (layer[field] === undefined) return null;
      const [from, to] = checkNumbers(layer[field], [2], `${field} of ${what}`);
      return from <= to ? [from, to] : refuse(`${field} of ${what}`, "a time and then a later one", [from, to]);
    };
    const checked = {
      clip: clip == null ? null : findClip(model, checkName(clip, `the clip of ${what}`)),
      pose: pose === undefined ? null : checkWholePose(pose, model),
      weight: checkBetween(layer.weight ?? 1, 0, 1, `the weight of ${what}`),
      mask: checkMask(mask, model),
      additive: checkBoolean(layer.additive ?? false, `additive of ${what}`),
      begin: checkNumber(layer.begin ?? 0, `begin of ${what}`),
      speed: checkNumber(layer.speed ?? 1, `the speed of ${what}`),
      loop: checkBoolean(layer.loop ?? false, `loop of ${what}`),
      fadeIn: checkFade("fadeIn"),
      fadeOut: checkFade("fadeOut"),
    };
    const plain = (_: string, value: unknown): unknown =>
      ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
    return { ...checked, given: JSON.parse(JSON.stringify(layer, plain)) as Layer };
  });
}
