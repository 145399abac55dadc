import type { PoseModel } from "../description/check-layers.js";
import { checkNumber } from "../description/check-values.js";
import type { RigDescription } from "../description/description.js";
import type { ClipModel, LayerModel, Model } from "../description/model.js";
import { unknownName } from "../description/names.js";
import { findClip } from "../description/queries.js";
import type { Driver } from "../runtime/driver.js";
import type { NodeEdits } from "../runtime/node-edits.js";
import type { PlaybackOf } from "../runtime/playback.js";
import type { Pose } from "../runtime/pose.js";
import { Cell } from "../stream/input.js";
import { Lifetime } from "../stream/lifetime.js";
import { Pulse } from "../stream/pulse.js";
import { sameData } from "../stream/same-data.js";
import type { AnyStream } from "../stream/stream.js";
import { Control } from "./control.js";
import type { RigCore, Sampler } from "./core.js";
import { describe } from "./describe.js";
import { attachDriver, copyPose } from "./driving.js";
import { hold } from "./hold.js";
import { startingPose } from "./starting-pose.js";

/** A rig's inputs, and the pose they drive. Every write goes through a cell here, so a failed batch undoes it. */
export class RigState implements RigCore {
  readonly model$: Cell<Model>;
  readonly lifetime = new Lifetime();
  readonly pose: Pose;
  readonly time: Cell<number>;
  readonly clip: Cell<string | null>;
  readonly layers: Cell<readonly LayerModel[]>;
  readonly controls: readonly Control[];
  /** Fires with anything that may change the pose. */
  readonly changes$ = new Pulse(this.lifetime);
  /** Fires with each edit of a node or a control. */
  readonly edited$ = new Pulse(this.lifetime);
  private readonly heldCells: Cell<number | null>[] = [];
  private readonly editCells = new Map<number, Cell<NodeEdits>>();

  constructor(
    readonly model: Model,
    playbackOf?: PlaybackOf,
  ) {
    const pose = (this.pose = startingPose(model, playbackOf));
    this.model$ = new Cell<Model>(this.lifetime, model, { check: (own) => own });
    this.time = new Cell<number>(this.lifetime, model.start.time, {
      check: (time) => checkNumber(time, "the time"),
      changed: (time) => (pose.setTime(time), this.changes$.fire()),
    });
    this.clip = new Cell<string | null>(this.lifetime, model.start.clip?.name ?? null, {
      check: (name) => this.clipNamed(name)?.name ?? null,
      changed: (name) => (pose.setClip(this.clipNamed(name)), this.changes$.fire()),
    });
    this.layers = new Cell<readonly LayerModel[]>(this.lifetime, model.start.layers, {
      check: (layers) => layers,
      equals: (a, b) => a.length === b.length && a.every(({ given }, i) => sameData(given, b[i].given)),
      changed: (layers) => (pose.setLayers(layers), this.changes$.fire()),
    });
    this.controls = model.controls.map((_, control) => new Control(this, control));
  }

  /** The value a control was set to, or null. */
  heldValue$(control: number): Cell<number | null> {
    return (this.heldCells[control] ??= new Cell<number | null>(
      this.lifetime,
      this.pose.inputs.heldValues.get(control) ?? null,
      {
        check: (value) => value,
        changed: (value) => (this.pose.holdControl(control, value), this.noteEdit()),
      },
    ));
  }

  sampler(clip?: ClipModel | null): Sampler {
    const pose = copyPose(this.pose);
    if (clip !== undefined) pose.setClip(clip);
    return { poseAt: (time) => (pose.setTime(time), pose) };
  }

  describe(): RigDescription {
    return describe(this);
  }

  hold(pose: PoseModel): void {
    hold(this, pose);
  }

  attachDriver(driver: Driver, lifetime: Lifetime, sources: readonly AnyStream[]): void {
    attachDriver(this, driver, lifetime, sources);
  }

  clipNamed(name: string | null): ClipModel | null {
    return name === null ? null : findClip(this.model, name, { file: this.model.name });
  }

  unknown(kind: string, name: unknown, known: Iterable<string>): Error {
    return unknownName(kind, name, known, { file: this.model.name });
  }

  edits$(node: number): Cell<NodeEdits> {
    let cell = this.editCells.get(node);
    if (!cell) {
      cell = new Cell<NodeEdits>(this.lifetime, this.pose.editsOf(node), {
        check: (edits) => edits,
        equals: sameData,
        changed: (edits) => (this.pose.setEdits(node, edits), this.noteEdit()),
      });
      this.editCells.set(node, cell);
    }
    return cell;
  }

  /** Call from inside a write. It takes a function, since queued writes must build on each other. */
  edit(node: number, change: (edits: NodeEdits) => Partial<NodeEdits>): void {
    const { slot } = this.edits$(node);
    slot.put({ ...slot.value, ...change(slot.value) });
  }

  private noteEdit(): void {
    this.changes$.fire();
    this.edited$.fire();
  }
}
