// How drivers come to act on a pose: a live rig's at each commit, and a copy's whenever its time or clip changes.

import type { PoseModel } from "../description/check-layers.js";
import { controlsOf, leaderOf } from "../description/queries.js";
import { NO_DRIVE, type Driver, type Underlying } from "../runtime/driver.js";
import { Pose } from "../runtime/pose.js";
import { write } from "../stream/commit.js";
import { Derived } from "../stream/derive.js";
import type { Lifetime } from "../stream/lifetime.js";
import { sameData } from "../stream/same-data.js";
import { Settler } from "../stream/settler.js";
import { Slot } from "../stream/slot.js";
import type { AnyStream } from "../stream/stream.js";
import type { RigState } from "./rig-state.js";

/** Keeps a driver acting, from this commit on, until `lifetime` ends. `sources` are its inputs outside the rig. */
export function attachDriver(state: RigState, driver: Driver, lifetime: Lifetime, sources: readonly AnyStream[]): void {
  const { pose, changes$ } = state;
  const inputs$ = new Derived(lifetime, sources, () => ({}));
  let settler: Settler | null = null;
  const isAttached = new Slot<boolean>(false, Object.is, (attached) => {
    (attached ? addDriver : removeDriver)(pose, driver);
    settler?.stop();
    settler = attached ? new Settler(state.lifetime, [changes$, inputs$], run) : null;
    changes$.fire();
  });
  const run = (): void => {
    if (lifetime.ended) isAttached.put(false);
    if (runDrivers(pose)) changes$.fire();
  };
  write({ apply: () => isAttached.put(true) }, undefined);
}

/** A pose with the same inputs and no watchers, to sample without disturbing this one. */
export function copyPose({ model, inputs, playbackOf }: Pose): Pose {
  const copy = new Pose(model, playbackOf);
  for (const [node, edits] of inputs.edits) copy.setEdits(node, edits);
  for (const [control, value] of inputs.heldValues) copy.holdControl(control, value);
  copy.setClip(inputs.clip);
  copy.setLayers(inputs.layers.list);
  for (const driver of inputs.drivers) addDriver(copy, driver.frozen());
  if (inputs.drivers.length > 0) copy.onPlay = () => runDrivers(copy);
  copy.setTime(inputs.time);
  return copy;
}

export function addDriver({ inputs }: Pose, driver: Driver): void {
  inputs.drivers.push(driver);
  inputs.drives.push(NO_DRIVE);
}

function removeDriver(pose: Pose, driver: Driver): void {
  const { drivers, drives } = pose.inputs;
  const rank = drivers.indexOf(driver);
  setDrive(pose, rank, NO_DRIVE);
  drivers.splice(rank, 1);
  drives.splice(rank, 1);
}

/** Returns whether any driver gave something new. */
export function runDrivers(pose: Pose): boolean {
  return pose.inputs.drivers
    .map((driver, rank) => setDrive(pose, rank, driver.drive(under(pose, rank))))
    .includes(true);
}

/** The pose without the driver at `rank` and those after it. */
export function under({ model, inputs, locals }: Pose, rank = inputs.drivers.length): Underlying {
  return {
    model,
    local: (node) => inputs.local(node, locals.sampler, rank),
    beforeSteps: (node) => inputs.beforeSteps(node, locals.sampler),
    control: (control) => inputs.control(control, inputs.time, rank),
    imposed: (node) => inputs.imposed(node, rank),
    editsOf: (node) => inputs.editsOf(node),
  };
}

/** Whether a layer, a driver or a limit has a say in the node, so that only sampling tells how it moves. */
export function isOverlaid({ model, inputs }: Pose, node: number): boolean {
  const controls = controlsOf(model, node).map((control) => leaderOf(model.controls, control));
  return (
    inputs.editsOf(node).limit !== null ||
    [inputs.layers, ...inputs.drives].some(
      (own) => own.nodes.has(node) || controls.some((control) => own.controls.has(control)),
    )
  );
}

function setDrive(pose: Pose, rank: number, drive: PoseModel): boolean {
  const old = pose.inputs.drives[rank];
  if (drive === old) return false;
  pose.inputs.drives[rank] = drive;
  const [nodes, controls] = [changedKeys(old.nodes, drive.nodes), changedKeys(old.controls, drive.controls)];
  // An entry among the edits keeps a node off the clip's fast path.
  for (const node of nodes) pose.setEdits(node, pose.editsOf(node));
  for (const control of controls) pose.markControl(control);
  return nodes.length + controls.length > 0;
}

function changedKeys<T>(a: ReadonlyMap<number, T>, b: ReadonlyMap<number, T>): number[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((key) => !sameData(a.get(key), b.get(key)));
}
