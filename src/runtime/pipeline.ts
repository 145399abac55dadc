// The order of a pose. Every local transform, of every rig, is made here:
//
//   sample ─▶ blend ─▶ bone lengths ─▶ controls ─▶ overrides ─▶ limits
//
// Each pass works in place on the same packed placements, for a list of nodes, and is skipped if it has nothing to do.

import type { Model } from "../description/model.js";
import { unpackPlacement } from "../math/packed.js";
import type { Mat4, Placement } from "../math/transform.js";
import { sameData } from "../stream/same-data.js";
import type { CompiledModel } from "./compiled-model.js";
import type { NodeEdits } from "./node-edits.js";
import { BlendPass } from "./passes/blend.js";
import { BoneLengthPass } from "./passes/bone-lengths.js";
import { ControlPass } from "./passes/controls.js";
import { LimitPass } from "./passes/limits.js";
import { OverridePass } from "./passes/overrides.js";
import { PlainSampling, SamplePass, type Sampling } from "./passes/sample.js";

/**
 * Where the passes write, with the inputs that drivers have a say in. A pose has one of its own, and a second in which
 * to show a driver what lies under it.
 */
export class Workspace {
  readonly controls: ControlPass;
  readonly overrides: OverridePass;
  readonly sampling: PlainSampling;

  constructor(
    model: Model,
    compiled: CompiledModel,
    sample: SamplePass,
    readonly placements: Float64Array,
    readonly controlValues: Float64Array,
  ) {
    this.sampling = new PlainSampling(sample, placements);
    this.controls = new ControlPass(model, compiled.steps);
    this.overrides = new OverridePass(model.nodes.length);
  }

  /** The exact matrix of a local whose placement only fits it. A later pass that turns or scales it drops the shear. */
  shearOf(node: number): Mat4 | null {
    const shear = this.controls.shears.get(node);
    if (!shear) return null;
    const { position, rotation, scale }: Placement = unpackPlacement(this.placements, node);
    const isKept = sameData(rotation, shear.fit.rotation) && sameData(scale, shear.fit.scale);
    return isKept ? shear.matrix.toSpliced(12, 3, ...position) : null;
  }
}

export class Pipeline {
  readonly sample: SamplePass;
  readonly blend: BlendPass;
  private readonly boneLengths = new BoneLengthPass();
  private readonly limits: LimitPass;

  constructor(model: Model, compiled: CompiledModel) {
    this.sample = new SamplePass(compiled.rests);
    this.blend = new BlendPass(model, compiled);
    this.limits = new LimitPass(model.nodes.length);
  }

  /** Gives each pass its part of a node's edits. What is held goes to a workspace's overrides, with the drivers'. */
  setNode(node: number, edits: NodeEdits, time: number): void {
    this.sample.setNode(node, edits, time);
    this.boneLengths.setNode(node, edits.boneLength);
    this.limits.setNode(node, edits);
  }

  /** Whether the clip is all that acts. Then what it has no varying track for stays as it was last computed. */
  onlySamples({ controls, overrides }: Workspace): boolean {
    const { sample, blend, boneLengths, limits } = this;
    return (
      blend.isEmpty &&
      overrides.isEmpty &&
      limits.isEmpty &&
      controls.isEmpty &&
      boneLengths.isEmpty &&
      !sample.hasInterpolators
    );
  }

  /** Computes the locals of the first `count` of `nodes`, in the arrays of `sampling`. */
  run(nodes: Int32Array, count: number, sampling: Sampling, { controls, controlValues, overrides }: Workspace): void {
    const placements = this.runUpToControls(nodes, count, sampling);
    if (!controls.isEmpty) {
      controls.apply(nodes, count, controlValues, placements);
      if (this.blend.hasPoses) this.blend.applyAfterSteps(nodes, count, this.sample.unanimated, placements);
    }
    if (!overrides.isEmpty) overrides.apply(nodes, count, placements);
    if (!this.limits.isEmpty) this.limits.apply(nodes, count, placements);
  }

  runUpToControls(nodes: Int32Array, count: number, sampling: Sampling): Float64Array {
    const placements = this.sample.apply(nodes, count, sampling);
    if (!this.blend.isEmpty) this.blend.apply(nodes, count, sampling, this.sample.unanimated, placements);
    if (!this.boneLengths.isEmpty) this.boneLengths.apply(nodes, count, placements);
    return placements;
  }
}
