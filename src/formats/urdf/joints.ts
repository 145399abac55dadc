import type { ControlDescription, StepDescription } from "../../description/description.js";
import { show } from "../../description/errors.js";
import { cross, magnitude, UNIT_AXES, withLength, type Vec3 } from "../../math/vector.js";
import type { XmlElement } from "../xml/element.js";
import { vectorOf } from "./origin.js";

export interface DegreeOfFreedom {
  readonly control: ControlDescription;
  readonly step: StepDescription;
}

const MOVES = ["x", "y", "z"];
const TURNS = ["roll", "pitch", "yaw"];

/** A control and a step for each way that a joint can move, in the order in which they apply. */
export function degreesOfFreedom(joint: XmlElement): DegreeOfFreedom[] {
  const name = joint.required("name");
  const type = joint.required("type").toLowerCase();
  const free = (
    kind: "translate" | "rotate",
    axis: Vec3,
    part?: string,
    extras?: Partial<ControlDescription>,
  ): DegreeOfFreedom => {
    const control = part ? `${name}.${part}` : name;
    return {
      control: {
        name: control,
        articulation: part && name,
        unit: kind === "rotate" ? "rad" : "m",
        line: joint.line,
        ...extras,
      },
      step: { type: kind, axis, control },
    };
  };
  const mimic = joint.child("mimic");
  if (mimic && (type === "planar" || type === "floating"))
    mimic.warn(`a ${type} joint cannot be a mimic, so ${show(name)} is free`);
  switch (type) {
    case "fixed":
      return [];
    case "continuous":
      return [free("rotate", axisOf(joint), undefined, mimicOf(mimic))];
    case "revolute":
    case "prismatic":
      return [
        free(type === "revolute" ? "rotate" : "translate", axisOf(joint), undefined, {
          ...limitsOf(joint),
          ...mimicOf(mimic),
        }),
      ];
    case "planar": {
      const normal = axisOf(joint);
      const along = normal.findIndex((part) => Math.abs(part) === 1);
      if (along >= 0) {
        const moves = UNIT_AXES.flatMap((axis, i) => (i === along ? [] : [free("translate", axis, MOVES[i])]));
        return [...moves, free("rotate", normal, TURNS[along])];
      }
      const y = withLength(cross(normal, UNIT_AXES[0]), 1);
      return [free("translate", cross(y, normal), "x"), free("translate", y, "y"), free("rotate", normal, "yaw")];
    }
    case "floating":
      return [
        ...UNIT_AXES.map((axis, i) => free("translate", axis, MOVES[i])),
        ...[2, 1, 0].map((i) => free("rotate", UNIT_AXES[i], TURNS[i])),
      ];
    default:
      return joint.fail(
        `the type ${show(type)} of joint ${show(name)} is not one of revolute, continuous, prismatic, fixed, planar, floating`,
      );
  }
}

function axisOf(joint: XmlElement): Vec3 {
  const element = joint.child("axis");
  const axis = vectorOf(element, "xyz", UNIT_AXES[0]);
  return magnitude(axis) > 0
    ? withLength(axis, 1)
    : element!.fail(`joint ${show(joint.text("name"))} moves, so its axis cannot be 0 0 0`);
}

function limitsOf(joint: XmlElement): Partial<ControlDescription> {
  const limit = joint.child("limit");
  if (limit) return { min: limit.number("lower", 0), max: limit.number("upper", 0), line: limit.line };
  joint.warn(`joint ${show(joint.text("name"))} has no <limit>, so it is unbounded`);
  return {};
}

function mimicOf(mimic: XmlElement | undefined): Partial<ControlDescription> {
  if (!mimic) return {};
  return {
    mimic: {
      control: mimic.required("joint"),
      multiplier: mimic.number("multiplier", 1),
      offset: mimic.number("offset", 0),
    },
    line: mimic.line,
  };
}
