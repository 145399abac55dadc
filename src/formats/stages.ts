import { applySteps, shears, type Step } from "../math/steps.js";
import { IDENTITY, type Placement } from "../math/transform.js";
import type { Vec3 } from "../math/vector.js";

type Stage = Pick<Step, "type" | "axis">;

const along = (type: Step["type"], ...axis: Vec3): Stage => ({ type, axis });

/** The ways an articulation can move, as STK models and glTF's `AGI_articulations` both name them. */
export const STAGES: Readonly<Record<string, Stage>> = {
  xTranslate: along("translate", 1, 0, 0),
  yTranslate: along("translate", 0, 1, 0),
  zTranslate: along("translate", 0, 0, 1),
  xRotate: along("rotate", 1, 0, 0),
  yRotate: along("rotate", 0, 1, 0),
  zRotate: along("rotate", 0, 0, 1),
  xScale: along("scale", 1, 0, 0),
  yScale: along("scale", 0, 1, 0),
  zScale: along("scale", 0, 0, 1),
  uniformScale: along("scale", 1, 1, 1),
};

/** Merges the leading steps that have no control into one placement. It stops at a step that would shear. */
export function foldFixed<T extends { readonly control?: string; readonly amount?: number }>(
  steps: readonly T[],
): { placement: Placement; steps: T[] } {
  let placement = IDENTITY;
  let folded = 0;
  for (; folded < steps.length && steps[folded].control === undefined; folded++) {
    const step = steps[folded] as unknown as Step;
    if (shears(placement, step)) break;
    placement = applySteps(placement, [step]).placement;
  }
  return { placement, steps: steps.slice(folded) };
}
