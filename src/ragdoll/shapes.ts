import type { Limb } from "../anatomy/limbs.js";
import { capsuleOf } from "../body/solid/capsule.js";
import type { Body3d } from "../body/solid/thick-bones-3d.js";
import type { Capsule } from "../math/capsules.js";
import { vertexAt, type Vec3 } from "../math/vector.js";
import { boneIn } from "../runtime/bone-pose.js";
import type { Pose } from "../runtime/pose.js";
import { Deformer } from "../skin/deformer.js";

/**
 * What gives a node its mass and its contacts, in the world: a limb's capsule, or the points of a part's convex hull.
 */
export type Shape = { readonly node: number } & (
  { readonly limb: Limb; readonly capsule: Capsule } | { readonly points: readonly Vec3[] }
);

/** With no body, the rig's own meshes. */
export function shapesOf(pose: Pose, body: Body3d | null): Shape[] {
  const { nodes, bones } = pose.model;
  if (body)
    return body.limbs.map((limb) => ({
      node: bones[limb.bone].node,
      limb,
      capsule: capsuleOf(limb, boneIn(pose, limb.bone), body.inputs),
    }));
  return nodes.flatMap(({ mesh }, node) => {
    if (mesh === null) return [];
    const deformer = new Deformer(pose, node, "linear", false);
    deformer.update();
    const points = deformer.mesh.primitives.flatMap(({ positions }) =>
      Array.from({ length: positions.length / 3 }, (_, i) => vertexAt(positions, i)),
    );
    return [{ node, points: outermost(points) }];
  });
}

/** The corners of a box round a capsule, or a hull's own points. */
export function extremesOf(shape: Shape): readonly Vec3[] {
  if ("points" in shape) return shape.points;
  const { from, to, radius } = shape.capsule;
  return [from, to].flatMap(([x, y, z]) => [-radius, radius].map((reach): Vec3 => [x + reach, y + reach, z + reach]));
}

const STEPS = [-2, -1, 0, 1, 2];
const DIRECTIONS = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z) => [x, y, z]))).filter((way) =>
  way.some((part) => Math.abs(part) === 2),
);

/** The farthest point in each of about a hundred directions, which is hull enough and keeps contacts cheap. */
function outermost(points: readonly Vec3[]): Vec3[] {
  const found = DIRECTIONS.map(([x, y, z]) => {
    let [best, most] = [points[0], -Infinity];
    for (const point of points) {
      const reach = point[0] * x + point[1] * y + point[2] * z;
      if (reach > most) [best, most] = [point, reach];
    }
    return best;
  });
  return points.length > 0 ? [...new Set(found)] : [];
}
