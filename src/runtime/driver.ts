import type { PoseModel } from "../description/check-layers.js";
import type { Model } from "../description/model.js";
import type { Mat4, Placement } from "../math/transform.js";
import type { NodeEdits } from "./node-edits.js";

/** A node's local transform. `sheared` is the exact matrix where the placement only fits it. */
export interface Local {
  readonly placement: Placement;
  readonly sheared: Mat4 | null;
}

/** The pose as it would be without one driver and those after it. */
export interface Underlying {
  readonly model: Model;
  local(node: number): Local;
  /** What the node's steps start from. */
  beforeSteps(node: number): Placement;
  control(control: number): number;
  /** What `set` and the drivers before hold. */
  imposed(node: number): Partial<Placement> | null;
  editsOf(node: number): NodeEdits;
}

/** Something that works local transforms and control values out from the pose below it: IK, a ragdoll. */
export interface Driver {
  /** What it returns goes over `set`. It must not throw. */
  drive(under: Underlying): PoseModel;
  /** The same driver with its inputs as they are now, for a copy of the pose. */
  frozen(): Driver;
}

export const NO_DRIVE: PoseModel = { nodes: new Map(), controls: new Map() };
