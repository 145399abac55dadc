import { checkWholePose } from "../description/check-layers.js";
import { checkList, checkNumber, isArrayLike, refuse } from "../description/check-values.js";
import { RigError, show } from "../description/errors.js";
import type { Model, PoseModel } from "../description/model.js";
import { suggest } from "../description/names.js";
import { DEGREE } from "../math/vector.js";

type Plain = Record<string, unknown>;

/** A message with its names resolved. `unknown` are the joints that it names and the rig lacks. */
export interface Message extends PoseModel {
  readonly unknown: readonly string[];
}

/**
 * A pose, a ROS `JointState` (bare or from rosbridge), or values by control; as an object, or as JSON text or bytes.
 */
export function readMessage(given: unknown, model: Model): Message {
  const parsed = parse(given);
  const message = parsed.op === "publish" ? parse(parsed.msg) : parsed;
  if (Array.isArray(message.nodes) || Array.isArray(message.controls)) {
    const { nodes, controls } = checkWholePose({ nodes: message.nodes as [], controls: message.controls as [] }, model);
    return {
      nodes,
      controls: new Map([...controls].filter(([control]) => !model.controls[control].mimic)),
      unknown: [],
    };
  }
  const isJointState = Array.isArray(message.name);
  const entries = isJointState ? jointsOf(message) : Object.entries(message);
  const [controls, unknown] = [new Map<number, number>(), [] as string[]];
  for (const [name, value] of entries) {
    const control = model.controlIndex.lookUp(name);
    if (control === undefined) {
      if (isJointState || !/^(t|time|timestamp|stamp)$/.test(name)) unknown.push(name);
      continue;
    }
    // ROS counts in radians, and publishes mimic joints too.
    const { unit, mimic } = model.controls[control];
    if (!mimic)
      controls.set(
        control,
        checkNumber(value, `the value of control ${show(name)}`) / (isJointState && unit === "deg" ? DEGREE : 1),
      );
  }
  if (unknown.length === entries.length || (unknown.length > 0 && controls.size === 0))
    throw new RigError(
      `the message names no control; ${suggest(
        "control",
        unknown[0] ?? "",
        model.controls.map(({ name }) => name),
      )}`,
    );
  return { nodes: new Map(), controls, unknown };
}

function parse(given: unknown): Plain {
  let value = given instanceof ArrayBuffer || given instanceof Uint8Array ? new TextDecoder().decode(given) : given;
  try {
    if (typeof value === "string") value = JSON.parse(value.replace(/^\uFEFF/, ""));
  } catch {
    throw new RigError(`the message ${show(value)} is not JSON`);
  }
  return typeof value === "object" && value !== null && !Array.isArray(value)
    ? (value as Plain)
    : refuse("a message", "an object", value);
}

function jointsOf({ name, position }: Plain): [string, unknown][] {
  const names = checkList(name as unknown[], "name");
  if (!isArrayLike(position) || position.length !== names.length)
    refuse("the position of a JointState", "a list as long as its name", position);
  return names.map((own, i) => [String(own), position[i]]);
}
