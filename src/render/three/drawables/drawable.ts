import { BufferAttribute, BufferGeometry, DynamicDrawUsage, type Material, type Object3D, type Raycaster } from "three";
import type { Primitive } from "../../../description/mesh-description.js";
import type { Vec3 } from "../../../math/vector.js";
import type { RigNode } from "../../../rig/node.js";
import type { AnyStream } from "../../../stream/stream.js";

/** Where a ray meets a rig. */
export interface PickHit {
  /** The node that the point moves with. */
  readonly node: RigNode;
  /** The node that a click there selects. */
  readonly joint: RigNode;
  /** In the view's world. */
  readonly point: Vec3;
  /** From the ray's origin, in the view's unit. */
  readonly distance: number;
  /** Whether it is drawn over everything else, so that it is picked even behind something nearer. */
  readonly isOnTop: boolean;
}

/** A three.js object that shows one aspect of a rig, and keeps up with it. */
export interface Drawable {
  readonly object: Object3D;
  /** The streams that change its look, apart from the rig's pose. */
  readonly sources?: readonly AnyStream[];
  /** Brings the object up to date, and returns whether it looks different. `hasMoved` is whether any node has. */
  update(hasMoved: boolean): boolean;
  /** The ray is in the view's world. */
  pick?(raycaster: Raycaster): PickHit | null;
  /** Frees all that it has made. */
  dispose(): void;
}

export function disposeMesh({ geometry, material }: { geometry: BufferGeometry; material: Material }): void {
  geometry.dispose();
  material.dispose();
}

/** A geometry that shares the primitive's arrays. `isDynamic` says that its positions and normals will change. */
export function geometryOf(
  { positions, normals, uvs, colors, indices }: Primitive,
  isDynamic: boolean,
): BufferGeometry {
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
      geometry.setAttribute(name, isDynamic && width === 3 ? attribute.setUsage(DynamicDrawUsage) : attribute);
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

/** Makes an object cast a shadow. It also turns culling off, which would need new bounds on every frame. */
export function castingShadow<T extends Object3D>(object: T): T {
  return Object.assign(object, { castShadow: true, frustumCulled: false });
}
