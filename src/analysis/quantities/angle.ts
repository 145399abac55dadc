import { unwrapped } from "../../math/euler.js";
import { bindBend, bindJointAngle } from "../joint-angle.js";
import { findSpot } from "../spots.js";
import { checkPair, type QuantityKind } from "./kind.js";

/** The joint angle at a spot, or the angle between two bones. */
export const angle: QuantityKind = {
  options: ["derivative"],
  define({ rig, subject }) {
    const subjects = Array.isArray(subject)
      ? checkPair(subject, "an angle between bones").map((name) => rig.bone(name as string))
      : [findSpot(rig, subject)];
    const [first, second] = subjects;
    return {
      subjects,
      unit: "°",
      bind(model) {
        const angleIn = second ? bindBend(model, first.index, second.index) : bindJointAngle(model, first);
        return (pose) => [angleIn(pose)];
      },
      // Only a 2D angle has a sign, and so can go round and round.
      unwrap: (read, near) => (rig.dimensions === 2 ? [unwrapped(read[0], near?.[0])] : read),
    };
  },
};
