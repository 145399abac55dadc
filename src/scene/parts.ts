import { nodesIn, type Mounts } from "../body/coverage.js";
import type { Primitive } from "../description/mesh-description.js";
import { axesOf, IDENTITY, matrixOf, transformPoint, type Mat4 } from "../math/transform.js";
import { cross, dot, vertexAt, type Vec2, type Vec3 } from "../math/vector.js";
import { project, type ViewPlane } from "../math/view.js";
import type { RigNode } from "../rig/node.js";
import type { Rig } from "../rig/rig.js";
import { deforms, posedMesh } from "../skin/posed-mesh.js";
import type { SkinningMethod } from "../skin/skinning.js";
import { subdivided } from "../skin/subdivided.js";
import { Derived } from "../stream/derive.js";
import type { Stream } from "../stream/stream.js";
import { Silhouette } from "./silhouette.js";

/** A part's silhouette in a view's plane. */
interface Shape {
  /** Closed loops, to fill by the nonzero rule. */
  readonly loops: readonly Vec2[][];
  /** The loops' mean distance toward the viewer, by which parts are drawn back to front. */
  readonly depth: number;
}

/** One primitive of a node's mesh, as a flat figure shows it. */
export interface Part {
  readonly node: RigNode;
  readonly primitive: Primitive;
  readonly shape$: Stream<Shape>;
}

const silhouettes = new WeakMap<Primitive, Silhouette>();

export function partsOf(rig: Rig, mounts: Mounts, plane: ViewPlane, skinning?: SkinningMethod): Part[] {
  return nodesIn(rig.core.model, mounts, rig.nodes).flatMap((node) => {
    const posed = deforms(rig.core.model, node.index) ? posedMesh(rig, node.name, { skinning, normals: false }) : null;
    return (node.mesh?.primitives ?? []).flatMap((source, i): Part[] => {
      if ((source.mode ?? "triangles") !== "triangles") return [];
      const rest = source.subdivision
        ? { ...subdivided(source).primitive, indices: subdivided(source).triangles }
        : source;
      if (!silhouettes.has(source)) silhouettes.set(source, new Silhouette(rest));
      const shapeOf = (positions: Float32Array, matrix: Mat4): Shape =>
        shapeIn(plane, silhouettes.get(source)!, positions, matrix);
      const shape$ = posed
        ? new Derived(rig.lifetime, [posed.revision$], () =>
            shapeOf(posed.buffers().primitives[i].positions, matrixOf(IDENTITY)),
          )
        : new Derived(rig.lifetime, [node], ([{ matrix }]) => shapeOf(rest.positions, matrix));
      return [{ node, primitive: source, shape$ }];
    });
  });
}

function shapeIn(plane: ViewPlane, silhouette: Silhouette, positions: Float32Array, matrix: Mat4): Shape {
  const inMeshFrame = (direction: Vec3): Vec3 => axesOf(matrix).map((axis) => dot(axis, direction)) as unknown as Vec3;
  const toward = cross(inMeshFrame(plane.right), inMeshFrame(plane.up));
  // A part that a zero scale hides has no picture at all.
  const loops = (toward.some(Boolean) ? silhouette.loops(toward, positions) : []).map((loop) =>
    loop.map((point) => transformPoint(matrix, vertexAt(positions, point))),
  );
  const depths = loops.flat().map((point) => dot(point, plane.toward));
  return {
    loops: loops.map((loop) => loop.map((point) => project(plane, point))),
    depth: depths.reduce((sum, depth) => sum + depth / depths.length, 0),
  };
}
