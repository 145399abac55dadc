import type { Mesh } from "../description/mesh-description.js";
import { transformPoint } from "../math/transform.js";
import { vertexAt, type Vec2, type Vec3 } from "../math/vector.js";
import { project, viewPlane, type View } from "../math/view.js";
import type { Rig } from "../rig/rig.js";
import { boneIn } from "../runtime/bone-pose.js";
import type { Pose } from "../runtime/pose.js";
import { Deformer } from "../skin/deformer.js";
import { deforms, showsMeshes } from "../skin/posed-mesh.js";

/** `[left, bottom, right, top]` in a view's plane. */
export type Bounds = readonly [number, number, number, number];

const POSES_SURVEYED = 40;

export function boundsOf(points: Iterable<Vec2>): Bounds {
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    left = Math.min(left, x);
    bottom = Math.min(bottom, y);
    right = Math.max(right, x);
    top = Math.max(top, y);
  }
  return [left, bottom, right, top];
}

export function centreOf(points: readonly Vec2[]): Vec2 {
  const mean = (axis: number): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

const rigidExtremes = new WeakMap<Mesh, Vec3[]>();
const deformers = new WeakMap<Pose, Deformer[]>();

/** The vertices that lie farthest each way along each axis. */
function extremesOf(mesh: Mesh): Vec3[] {
  const found: Vec3[] = [];
  for (const { positions } of mesh.primitives) {
    for (let i = 0; i < positions.length; i++) {
      const axis = i % 3;
      if (!(found[axis]?.[axis] <= positions[i])) found[axis] = vertexAt(positions, (i - axis) / 3);
      if (!(found[axis + 3]?.[axis] >= positions[i])) found[axis + 3] = vertexAt(positions, (i - axis) / 3);
    }
  }
  return found;
}

function meshLandmarks(pose: Pose, node: number, mesh: Mesh): Vec3[] {
  if (deforms(pose.model, node)) {
    if (!deformers.has(pose)) deformers.set(pose, []);
    const deformer = (deformers.get(pose)![node] ??= new Deformer(pose, node, "linear", false));
    deformer.update();
    return extremesOf(deformer.mesh);
  }
  if (!rigidExtremes.has(mesh)) rigidExtremes.set(mesh, extremesOf(mesh));
  const { matrix } = pose.world(node);
  return rigidExtremes.get(mesh)!.map((point) => transformPoint(matrix, point));
}

/** Where a rig is in one pose: its meshes' extremes or else its nodes, and the tails that are no node. */
export function landmarks(pose: Pose, byMeshes: boolean): Vec3[] {
  const { nodes, bones, meshes } = pose.model;
  return [
    // A file with meshes may have lights and cameras far from them, which are not worth zooming out for.
    ...nodes.flatMap(({ mesh }, node) =>
      !byMeshes ? [pose.world(node).position] : mesh === null ? [] : meshLandmarks(pose, node, meshes[mesh]),
    ),
    ...bones.flatMap(({ tail }, bone) => (tail < 0 ? [boneIn(pose, bone).tail] : [])),
  ];
}

/** What `look` finds at times spread over the timeline. The live rig is untouched. */
export function survey<T>(rig: Rig, look: (pose: Pose) => T): T[] {
  const { start, end } = rig.timeline$.value;
  const sampler = rig.core.sampler();
  return Array.from({ length: end > start ? POSES_SURVEYED : 1 }, (_, i) => {
    return look(sampler.poseAt(end > start ? start + ((end - start) * i) / (POSES_SURVEYED - 1) : rig.time.value));
  });
}

/** The upright view that shows most of a rig's motion or, where it hardly moves, of its shape. */
export function bestView(rig: Rig): View {
  const poses = survey(rig, (pose) => landmarks(pose, showsMeshes(pose.model)));
  const [front, side] = (["front", "side"] as const).map((view) => {
    const plane = viewPlane(view, rig.up);
    const [left, , right] = boundsOf(poses.flat().map((point) => project(plane, point)));
    return right - left;
  });
  return side > front ? "side" : "front";
}
