import { anatomyOf } from "../../anatomy/anatomy.js";
import { checkPositive } from "../../description/check-values.js";
import { AXES } from "../../math/view.js";
import { limbsOf } from "../../runtime/rest-limbs.js";
import { bindPosition, findSpot, speedOf } from "../spots.js";
import type { QuantityKind } from "./kind.js";

/** The default `height` and `slowerThan`, as shares of the skeleton's size. */
const DEFAULTS = { height: 0.03, slowerThan: 0.3 };

/** 1 while a spot is both near its lowest and slow, and otherwise 0. */
export const footContact: QuantityKind = {
  options: ["height", "slowerThan"],
  define({ rig, subject, options }) {
    const spot = findSpot(rig, subject);
    const size = anatomyOf(limbsOf(rig.core.model)).size || 1;
    const height = checkPositive(options.height ?? DEFAULTS.height * size, "the height");
    const slowerThan = checkPositive(options.slowerThan ?? DEFAULTS.slowerThan * size, "slowerThan");
    const up = AXES.indexOf(rig.up);
    return {
      subjects: [spot],
      unit: "",
      order: 1,
      needsLowest: true,
      bind: () => bindPosition(spot),
      values: ({ derivatives: [position, velocity], lowest }) => [
        Number(position[up] <= lowest![up] + height && speedOf(velocity) < slowerThan),
      ],
    };
  },
};
