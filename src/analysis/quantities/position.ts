// Where a spot is, and how fast that changes.

import { AXES } from "../../math/view.js";
import { bindPosition, findSpot, speedOf } from "../spots.js";
import { lengthUnit, type QuantityDefinition, type QuantityKind, type QuantityRequest } from "./kind.js";

export const position: QuantityKind = {
  options: ["in", "derivative"],
  define: (request) => coordinates(request, ""),
};

export const velocity: QuantityKind = {
  options: ["in"],
  define: (request) => ({ ...coordinates(request, "/s"), order: 1 }),
};

export const speed: QuantityKind = {
  options: ["in"],
  define: (request) => ({
    ...velocity.define(request),
    axes: [""],
    values: ({ derivatives }) => [speedOf(derivatives[1])],
  }),
};

export const acceleration: QuantityKind = {
  options: ["in"],
  define: (request) => ({ ...coordinates(request, "/s²"), order: 2 }),
};

function coordinates({ rig, subject, frame }: QuantityRequest, perSecond: string): QuantityDefinition {
  const spot = findSpot(rig, subject);
  return { subjects: [spot], unit: lengthUnit(rig) + perSecond, axes: AXES, bind: () => bindPosition(spot, frame) };
}
