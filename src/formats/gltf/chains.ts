// A glTF node is one placement followed by the stages of one articulation. A node of ours may be more, and then
// becomes a chain of them, whose last link has its name.

import type { Model, StepModel } from "../../description/model.js";
import { isScripted, stepUnit } from "../../description/queries.js";
import { fromAxisAngle, turnBetween, NO_ROTATION, type Quat } from "../../math/quaternion.js";
import { combine, placementOfStep, shears, type Step } from "../../math/steps.js";
import { IDENTITY, type Placement } from "../../math/transform.js";
import { angleBetween, cross, magnitude } from "../../math/vector.js";
import { STAGES } from "../stages.js";
import type { Poser } from "../writing.js";

export interface Stage {
  /** A key of `STAGES`. */
  readonly type: string;
  readonly control: number;
}

export interface Link {
  placement: Placement;
  readonly stages: Stage[];
  /** For a link that glTF can only move by sampled keys. */
  readonly sample?: (poser: Poser) => Placement;
  /** Whether the node's own tracks move it. */
  readonly takesTracks?: boolean;
}

/** `isTracked` says whether any clip has a track for the node's placement. */
export function chainOf(model: Model, node: number, atRest: Poser, isTracked: boolean): Link[] {
  const { rest, keyframing, boneLength, held } = atRest.editsOf(node);
  const sampled = (sample: (poser: Poser) => Placement): Link => ({ placement: sample(atRest), stages: [], sample });
  if (keyframing || held || boneLength !== null || atRest.isOverlaid(node))
    return [sampled((poser) => poser.local(node))];

  const links: Link[] = [{ placement: rest, stages: [], takesTracks: isTracked }];
  const addFixed = (placement: Placement, wouldShear: (outer: Placement) => boolean): void => {
    const last = links.at(-1)!;
    if (last.stages.length > 0 || last.sample || last.takesTracks || wouldShear(last.placement))
      links.push({ placement, stages: [] });
    else last.placement = combine(last.placement, placement);
  };
  const addTurn = (rotation: Quat): void =>
    addFixed({ ...IDENTITY, rotation }, (outer) =>
      shears(outer, { ...STAGES.xRotate, amount: turnBetween(NO_ROTATION, rotation) }),
    );
  const addStage = (type: string, control: number): void => {
    const { stages, sample } = links.at(-1)!;
    if (sample || (stages.length > 0 && articulationOf(model, stages[0].control) !== articulationOf(model, control))) {
      links.push({ placement: IDENTITY, stages: [] });
    }
    links.at(-1)!.stages.push({ type, control });
  };

  for (const step of model.nodes[node].steps) {
    const { control } = step;
    const type = Object.keys(STAGES).find(
      (name) => STAGES[name].type === step.type && STAGES[name].axis.every((part, i) => part === step.axis[i]),
    );
    if (control === null) {
      addFixed(placementOfStep(step), (outer) => shears(outer, step));
    } else if (isScripted(model, control) || (!type && !isAlongUnitAxis(step))) {
      links.push(
        sampled((poser) =>
          placementOfStep({ ...step, amount: poser.controlValue(control) * stageFactor(model, step.type, control) }),
        ),
      );
    } else if (type) {
      addStage(type, control);
    } else {
      // A stage acts along x, y or z, so the frame is turned to the axis and back.
      const across = cross([1, 0, 0], step.axis);
      const turn = (sign: number): Quat =>
        fromAxisAngle(magnitude(across) > 0 ? across : [0, 0, 1], sign * angleBetween([1, 0, 0], step.axis));
      addTurn(turn(1));
      addStage(step.type === "rotate" ? "xRotate" : "xTranslate", control);
      addTurn(turn(-1));
    }
  }
  return links;
}

/** The name of a control's articulation. A control that has none, such as a robot's joint, becomes its own. */
export function articulationOf({ controls }: Model, control: number): string {
  return controls[control].articulation ?? controls[control].name;
}

/** The factor that converts a control's unit to that of an articulation's stage. */
export function stageFactor(model: Model, type: Step["type"], control: number): number {
  return 1 / stepUnit(model, type, control);
}

function isAlongUnitAxis({ type, axis }: StepModel): boolean {
  return type === "rotate" || (type === "translate" && Math.abs(magnitude(axis) - 1) < 1e-9);
}
