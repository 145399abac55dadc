import { distance as distanceBetween } from "../../math/vector.js";
import { bindPosition, findSpot } from "../spots.js";
import { checkPair, lengthUnit, type QuantityKind } from "./kind.js";

export const distance: QuantityKind = {
  options: ["derivative"],
  define({ rig, subject }) {
    const spots = checkPair(subject, "a distance").map((spot) => findSpot(rig, spot));
    return {
      subjects: spots,
      unit: lengthUnit(rig),
      bind() {
        const [from, to] = spots.map((spot) => bindPosition(spot));
        return (pose) => [distanceBetween(from(pose), to(pose))];
      },
    };
  },
};
