// The streams of how a node looks. Texture and colour commands act on everything below the node that has them.

import type { Model, NodeModel } from "../description/model.js";
import { pathTo } from "../description/queries.js";
import { applySteps } from "../math/steps.js";
import { IDENTITY, matrixOf, unsigned, type Mat4 } from "../math/transform.js";
import type { Vec3 } from "../math/vector.js";
import { resolveSteps } from "../runtime/steps.js";
import { Derived } from "../stream/derive.js";
import { sameData } from "../stream/same-data.js";
import type { Stream } from "../stream/stream.js";
import type { RigState } from "./rig-state.js";

export function weightsOf(state: RigState, node: number): Stream<readonly number[]> {
  const sources = [state.time, state.clip, state.layers, state.edits$(node)];
  return new Derived(state.lifetime, sources, () => state.pose.weights(node), sameData);
}

export function textureMatrixOf(state: RigState, node: number): Stream<Mat4> {
  const steps = upFrom(state.model, node)
    .reverse()
    .flatMap(({ textureSteps }) => textureSteps);
  return overControls(
    state,
    steps.map(({ control }) => control),
    (valueOf) => {
      const { placement, sheared } = applySteps(IDENTITY, resolveSteps(state.model, steps, valueOf));
      return unsigned(sheared ?? matrixOf(placement));
    },
  );
}

/** A channel follows the nearest command above it, and otherwise keeps the part's own colour. */
export function colorOf(state: RigState, node: number): Stream<Vec3> {
  const { meshes, materials, nodes } = state.model;
  const tints = upFrom(state.model, node).flatMap(({ tint }) => tint ?? []);
  const own = materials[meshes[nodes[node].mesh ?? -1]?.primitives[0]?.material ?? -1]?.color;
  const base = own?.map((channel) => Math.round(255 * channel)) ?? tints[0]?.color ?? [255, 255, 255];
  const controls = colorControlsOf(state.model, node);
  return overControls(
    state,
    controls,
    (valueOf) => controls.map((control, i) => (control === null ? base[i] : valueOf(control))) as unknown as Vec3,
  );
}

/** For red, green and blue, the nearest command at or above the node. */
export function colorControlsOf(model: Model, node: number): (number | null)[] {
  const tints = upFrom(model, node).flatMap(({ tint }) => tint ?? []);
  return [0, 1, 2].map((channel) => tints.find((tint) => tint.controls[channel] !== null)?.controls[channel] ?? null);
}

function overControls<T>(
  state: RigState,
  controls: (number | null)[],
  compute: (valueOf: (control: number) => number) => T,
): Stream<T> {
  const sources = controls.flatMap((control) => (control === null ? [] : [state.controls[control]]));
  return new Derived(state.lifetime, sources, () => compute((control) => state.controls[control].value), sameData);
}

function upFrom(model: Model, node: number): NodeModel[] {
  return pathTo(model, node)
    .map((i) => model.nodes[i])
    .reverse();
}
