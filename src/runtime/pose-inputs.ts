import { interpolate, interpolateWeights } from "../clip/interpolate.js";
import { scriptedValue } from "../clip/moves.js";
import { progressAt } from "../clip/schedule.js";
import type { PoseModel } from "../description/check-layers.js";
import type { ClipModel, Model, NodeModel } from "../description/model.js";
import { leaderOf } from "../description/queries.js";
import { withinLimit } from "../math/joint-limit.js";
import { applySteps } from "../math/steps.js";
import type { Placement } from "../math/transform.js";
import { clamp, withLength } from "../math/vector.js";
import { sameData } from "../stream/same-data.js";
import type { ClipSampler } from "./clip-sampler.js";
import type { Driver, Local } from "./driver.js";
import { Layers, weightsIn } from "./layers.js";
import { initialEdits, type NodeEdits } from "./node-edits.js";
import { packPlacement, unpackPlacement } from "./packed.js";
import { resolveSteps } from "./steps.js";

/**
 * All that a pose depends on, and what follows from it for one node or control. Later beats earlier: the rest pose, the
 * interpolator, the clip, layers, a bone's length, controls, `set`, drivers, the joint's limit.
 * A `rank` leaves out the driver at that place and those after it.
 */
export class PoseInputs {
  time = 0;
  clip: ClipModel | null = null;
  layers: Layers;
  /** Only a node with no entry takes the clip's values as they are, so each with more to it has one. */
  readonly edits = new Map<number, NodeEdits>();
  /** The values that controls were set to. */
  readonly heldValues = new Map<number, number>();
  /** In the order in which they act, and what each last gave. */
  readonly drivers: Driver[] = [];
  readonly drives: PoseModel[] = [];
  private scratch: Float64Array | null = null;

  constructor(private readonly model: Model) {
    this.layers = new Layers(model, [], []);
    model.nodes.forEach((node, i) => hasMoreThanClip(node) && this.edits.set(i, initialEdits(node)));
  }

  setEdits(node: number, edits: NodeEdits): void {
    const own = this.model.nodes[node];
    const isPlain = edits.held === null && !hasMoreThanClip(own) && !this.drives.some(({ nodes }) => nodes.has(node));
    if (isPlain && sameData(edits, initialEdits(own))) this.edits.delete(node);
    else this.edits.set(node, edits);
  }

  editsOf(node: number): NodeEdits {
    return this.edits.get(node) ?? initialEdits(this.model.nodes[node]);
  }

  /** The parts of a node's placement that `set` or a driver holds. */
  imposed(node: number, rank = this.drives.length): Partial<Placement> | null {
    let { held } = this.editsOf(node);
    for (let i = 0; i < rank; i++)
      if (this.drives[i].nodes.has(node)) held = { ...held, ...this.drives[i].nodes.get(node) };
    return held;
  }

  /** The same for a control. */
  imposedValue(control: number, rank = this.drives.length): number | undefined {
    for (let i = rank - 1; i >= 0; i--)
      if (this.drives[i].controls.has(control)) return this.drives[i].controls.get(control);
    return this.heldValues.get(control);
  }

  /** What is asked of a control that is no mimic, before its range has a say. */
  requested(control: number, time = this.time, rank?: number): number {
    return (
      this.imposedValue(control, rank) ??
      this.layers.control(
        control,
        time,
        scriptedValue(this.model.controls[control], this.clip?.moves.get(control), time),
      )
    );
  }

  /** A mimic follows its leader even past its own limits, as in ROS. */
  control(control: number, time?: number, rank?: number): number {
    const { controls } = this.model;
    const { mimic } = controls[control];
    const leader = leaderOf(controls, control);
    const value = clamp(this.requested(leader, time, rank), controls[leader].min, controls[leader].max);
    return (mimic ? mimic.multiplier * value + mimic.offset : value) + 0;
  }

  weights(node: number): readonly number[] {
    const { time } = this;
    const { keyframing } = this.editsOf(node);
    const { weights, interpolator } = this.model.nodes[node];
    const rest = keyframing
      ? interpolateWeights(keyframing, interpolator!, weights, progressAt(keyframing.schedule, time))
      : weights;
    return [...this.layers.weights(node, time, weightsIn(this.clip, node, time, rest), rest)];
  }

  beforeSteps(node: number, sampler: ClipSampler): Placement {
    const { rest, keyframing, reach } = this.editsOf(node);
    const own = keyframing ? interpolate(keyframing, rest, progressAt(keyframing.schedule, this.time)) : rest;
    let placement = own;
    if (sampler.moves(node)) {
      const scratch = (this.scratch ??= new Float64Array(10 * this.model.nodes.length));
      packPlacement(scratch, node, own);
      sampler.sample(node, scratch);
      placement = unpackPlacement(scratch, node);
    }
    placement = this.layers.placement(
      node,
      this.time,
      placement,
      own,
      this.model.nodes[node].steps.length > 0 ? "clips" : undefined,
    );
    return reach === null ? placement : { ...placement, position: withLength(placement.position, reach) };
  }

  local(node: number, sampler: ClipSampler, rank = this.drives.length): Local {
    const { model, time } = this;
    const { rest, limit } = this.editsOf(node);
    const steps = resolveSteps(model, model.nodes[node].steps, (control) => this.control(control, time, rank));
    const stepped = applySteps(this.beforeSteps(node, sampler), steps);
    // A pose holds whole local transforms, with the steps already in them.
    let placement =
      steps.length > 0 ? this.layers.placement(node, time, stepped.placement, rest, "poses") : stepped.placement;
    placement = { ...placement, ...this.imposed(node, rank) };
    if (limit) placement = { ...placement, rotation: withinLimit(placement.rotation, rest.rotation, limit) };
    const keepsShear = placement.rotation === stepped.placement.rotation && placement.scale === stepped.placement.scale;
    return {
      placement,
      sheared: stepped.sheared && keepsShear ? stepped.sheared.toSpliced(12, 3, ...placement.position) : null,
    };
  }
}

function hasMoreThanClip({ interpolator, limit, steps }: NodeModel): boolean {
  return interpolator !== null || limit !== null || steps.length > 0;
}
