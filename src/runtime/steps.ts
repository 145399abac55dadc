import type { Model, StepModel } from "../description/model.js";
import { leaderOf, stepUnit } from "../description/queries.js";
import type { Step } from "../math/steps.js";

/** Fills in each step's amount from its control, turning radians into degrees. */
export function resolveSteps(model: Model, steps: readonly StepModel[], valueOf: (control: number) => number): Step[] {
  return steps.map(({ type, axis, control, amount }) => ({
    type,
    axis,
    amount: control === null ? amount : valueOf(control) / stepUnit(model, type, control),
  }));
}

/** For each control, the nodes that it moves, itself or through a mimic. */
export function nodesByControl({ nodes, controls }: Model): number[][] {
  const moved = controls.map((): number[] => []);
  nodes.forEach(({ steps }, node) => {
    for (const { control } of steps) if (control !== null) moved[leaderOf(controls, control)].push(node);
  });
  return moved;
}
