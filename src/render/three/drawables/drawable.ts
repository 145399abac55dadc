import { BufferAttribute, BufferGeometry, DynamicDrawUsage, type Object3D, type Raycaster } from "three";
import type { Primitive } from "../../../description/mesh-description.js";
import type { Vec3 } from "../../../math/vector.js";
import type { AnyStream } from "../../../stream/stream.js";

/** A point on the model, and the node that it moves with. */
export interface PickHit {
  readonly node: number;
  /** The node to select for it. */
  readonly joint: number;
  readonly point: Vec3;
  readonly distance: number;
}

/** One thing in the scene that follows the rig. */
export interface Drawable {
  readonly object: Object3D;
  /** What it shows beyond the rig's pose. */
  readonly sources?: readonly AnyStream[];
  /** `hasMoved` is whether any node has. Returns whether it looks different. */
  update(hasMoved: boolean): boolean;
  pick?(raycaster: Raycaster): PickHit | null;
  /** Frees what the geometries and materials under `object` do not cover. */
  dispose?(): void;
}

/** It uses the primitive's arrays in place. */
export function geometryOf({ positions, normals, uvs, colors, indices }: Primitive, changes: boolean): BufferGeometry {
  const geometry = new BufferGeometry();
  const attributes = [
    ["position", positions, 3],
    ["normal", normals, 3],
    ["uv", uvs, 2],
    ["color", colors, 4],
  ] as const;
  for (const [name, array, width] of attributes) {
    const attribute = array && new BufferAttribute(array, width);
    if (attribute)
      geometry.setAttribute(name, changes && width === 3 ? attribute.setUsage(DynamicDrawUsage) : attribute);
  }
  return indices ? geometry.setIndex(new BufferAttribute(indices, 1)) : geometry;
}

/** Sends positions and normals to the GPU again: these runs of vertices, or all. */
export function uploadVertices(geometry: BufferGeometry, runs: readonly { start: number; count: number }[] = []): void {
  for (const attribute of [geometry.attributes.position, geometry.attributes.normal] as (
    BufferAttribute | undefined
  )[]) {
    for (const { start, count } of runs) attribute?.addUpdateRange(3 * start, 3 * count);
    if (attribute) attribute.needsUpdate = true;
  }
  geometry.boundingSphere = null;
}

/** Its bounds would have to be found again on every frame, so it is never culled or sorted by them. */
export function castingShadow<T extends Object3D>(object: T): T {
  return Object.assign(object, { castShadow: true, frustumCulled: false });
}
