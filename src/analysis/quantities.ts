import { anatomyOf } from "../anatomy/anatomy.js";
import { checkBetween, checkChoice, checkFields, checkPositive, refuse } from "../description/check-values.js";
import { RigError } from "../description/errors.js";
import { EULER_ORDERS, eulerAngles, unwrapped, type EulerOrder } from "../math/euler.js";
import { inverse, product, type Quat } from "../math/quaternion.js";
import { add, cross, DEGREE, distance, scaled, subtract, type Vec3 } from "../math/vector.js";
import { AXES } from "../math/view.js";
import { intoFrame } from "../rig/node.js";
import type { Rig } from "../rig/rig.js";
import { boneIn } from "../runtime/bone-pose.js";
import type { Pose } from "../runtime/pose.js";
import { limbsOf } from "../runtime/rest-limbs.js";
import { bend, probesFor } from "./measure.js";

/** A node's name for its origin, or a bone for its tail. */
export type Spot = string | { readonly bone: string };

/**
 * `in` names the node whose frame it is measured in; the default is the world. `derivative` gives its rate, or the rate
 * of that.
 */
export type Quantity = (
  | { readonly position: Spot; readonly in?: string }
  | { readonly velocity: Spot; readonly in?: string }
  | { readonly speed: Spot; readonly in?: string }
  | { readonly acceleration: Spot; readonly in?: string }
  | { readonly angularVelocity: string; readonly in?: string }
  /** The joint angle at a node or a bone, as in a trajectory, or the angle between two bones. */
  | { readonly angle: Spot | readonly [bone: string, bone: string] }
  /** Here the default frame is the parent's, and the default order zxy. */
  | { readonly euler: string; readonly order?: EulerOrder; readonly in?: string }
  | { readonly distance: readonly [Spot, Spot] }
  | { readonly control: string }
  /**
   * 1 while it is within `height` of its lowest and slower than `slowerThan`, else 0. Default: 3% of the skeleton's
   * size, and 30% a second.
   */
  | { readonly footContact: Spot; readonly height?: number; readonly slowerThan?: number }
) & { readonly derivative?: 0 | 1 | 2 };

type Numbers = readonly number[];

/** A quantity is some raw numbers, which are filtered and differenced, and then finished. */
export interface Measure {
  readonly name: string;
  readonly quantity: string;
  readonly unit: string;
  /** One for each value. A single value has "". */
  readonly axes: readonly string[];
  /** `before` is the last reading, which this one continues. */
  read(pose: Pose, before?: Numbers): Numbers;
  /** `rate(n)` is the nth derivative of the raw numbers, and `least` their lowest so far. */
  finish(rate: (order: number) => Numbers, least: Numbers): Numbers;
  /** The highest derivative that it needs. */
  readonly order: number;
}

const OPTIONS = {
  position: ["in", "derivative"],
  velocity: ["in"],
  speed: ["in"],
  acceleration: ["in"],
  angularVelocity: ["in"],
  angle: ["derivative"],
  euler: ["order", "in", "derivative"],
  distance: ["derivative"],
  control: ["derivative"],
  footContact: ["height", "slowerThan"],
};
const PER_SECOND = ["", "/s", "/s²"];

export function measureOf(rig: Rig, quantity: Quantity): Measure {
  const kind = (Object.keys(OPTIONS) as (keyof typeof OPTIONS)[]).find((name) => Object.hasOwn(quantity ?? {}, name));
  if (!kind) throw new RigError(`a quantity needs one of the fields ${Object.keys(OPTIONS).join(", ")}`);
  const given = checkFields(quantity, [kind, ...OPTIONS[kind]], `the quantity ${kind}`) as Record<string, unknown>;
  const subject = given[kind];
  const frame = given.in === undefined ? null : rig.node(given.in as string).index;
  const length = rig.unit ?? "units";
  const plain = (
    name: string,
    unit: string,
    axes: readonly string[],
    read: Measure["read"],
    fixedOrder?: number,
  ): Measure => {
    const order = fixedOrder ?? Math.round(checkBetween(given.derivative ?? 0, 0, 2, "the derivative"));
    const label =
      kind +
      (fixedOrder === undefined ? ["", " rate", " acceleration"][order] : "") +
      (frame === null ? "" : ` in ${rig.nodes[frame].name}`);
    return { name, quantity: label, unit: unit + PER_SECOND[order], axes, read, order, finish: (rate) => rate(order) };
  };
  const turnIn = (pose: Pose, node: number): Quat =>
    frame === null
      ? pose.world(node).rotation
      : product(inverse(pose.world(frame).rotation), pose.world(node).rotation);

  switch (kind) {
    case "position":
    case "velocity":
    case "acceleration":
    case "speed": {
      const { name, at } = spotOf(rig, subject);
      const read = (pose: Pose): Numbers =>
        frame === null ? at(pose) : intoFrame(rig.nodes[frame].name, pose.world(frame).matrix, at(pose));
      const vector = plain(
        name,
        length,
        AXES,
        read,
        { position: undefined, velocity: 1, speed: 1, acceleration: 2 }[kind],
      );
      return kind === "speed" ? { ...vector, axes: [""], finish: (rate) => [Math.hypot(...rate(1))] } : vector;
    }
    case "angularVelocity": {
      const { name, index } = rig.node(subject as string);
      return {
        ...plain(name, "°", AXES, (pose, before) => sameSide(turnIn(pose, index), before), 1),
        finish: (rate) => spinOf(rate(0), rate(1)),
      };
    }
    case "euler": {
      const { name, index } = rig.node(subject as string);
      const order = checkChoice(
        typeof given.order === "string" ? given.order.toLowerCase() : (given.order ?? "zxy"),
        EULER_ORDERS,
        "the order",
      );
      return plain(name, "°", [...order], (pose, before) =>
        eulerAngles(frame === null ? pose.local(index).rotation : turnIn(pose, index), order, before),
      );
    }
    case "angle": {
      const { name, at } = angleOf(rig, subject);
      return plain(name, "°", [""], (pose, before) => [
        rig.dimensions === 2 ? unwrapped(at(pose), before?.[0]) : at(pose),
      ]);
    }
    case "distance": {
      const [a, b] = pairOf(subject, "a distance").map((spot) => spotOf(rig, spot));
      return plain(`${a.name} to ${b.name}`, length, [""], (pose) => [distance(a.at(pose), b.at(pose))]);
    }
    case "control": {
      const control = rig.control(subject as string);
      const index = rig.controls.indexOf(control);
      return plain(control.name, control.unit === "deg" ? "°" : (control.unit ?? ""), [""], (pose) => [
        pose.controlValue(index),
      ]);
    }
    case "footContact": {
      const { name, at } = spotOf(rig, subject);
      const size = anatomyOf(limbsOf(rig.core.model)).size || 1;
      const [height, slow] = [
        checkPositive(given.height ?? 0.03 * size, "the height"),
        checkPositive(given.slowerThan ?? 0.3 * size, "slowerThan"),
      ];
      const up = AXES.indexOf(rig.up);
      return {
        ...plain(name, "", [""], at, 1),
        unit: "",
        finish: (rate, least) => [Number(rate(0)[up] <= least[up] + height && Math.hypot(...rate(1)) < slow)],
      };
    }
  }
}

function spotOf(rig: Rig, spot: unknown): { name: string; at: (pose: Pose) => Vec3 } {
  const isBone = typeof spot === "object" && spot !== null;
  const { name, index } = isBone
    ? rig.bone(checkFields(spot as { bone: string }, ["bone"], "a spot").bone)
    : rig.node(spot as string);
  return { name, at: (pose) => (isBone ? boneIn(pose, index).tail : pose.world(index).position) };
}

function angleOf(rig: Rig, subject: unknown): { name: string; at: (pose: Pose) => number } {
  if (Array.isArray(subject)) {
    const [a, b] = pairOf(subject, "an angle between bones").map((name) => rig.bone(name as string));
    return {
      name: `${a.name} to ${b.name}`,
      at: (pose) => bend(boneIn(pose, a.index), boneIn(pose, b.index), rig.dimensions === 2),
    };
  }
  const { name } = spotOf(rig, subject);
  const [probe] = probesFor(rig, typeof subject === "string" ? { nodes: [name] } : { bones: [name] });
  return { name, at: (pose) => probe.sample(pose, 0, null).angle };
}

function pairOf(subject: unknown, what: string): unknown[] {
  return Array.isArray(subject) && subject.length === 2 ? subject : refuse(what, "a list of two", subject);
}

function sameSide(rotation: Quat, before?: Numbers): Numbers {
  return before && rotation.reduce((sum, part, i) => sum + part * before[i], 0) < 0
    ? rotation.map((part) => -part)
    : rotation;
}

/** 2 q′ q⁻¹, in degrees a second. */
function spinOf([x, y, z, w]: Numbers, [dx, dy, dz, dw]: Numbers): Numbers {
  const [v, dv]: Vec3[] = [
    [x, y, z],
    [dx, dy, dz],
  ];
  return scaled(
    add(subtract(scaled(dv, w), scaled(v, dw)), cross(v, dv)),
    2 / (x * x + y * y + z * z + w * w) / DEGREE,
  );
}
