import { linear, type Color, type Primitive } from "../description/mesh-description.js";
import { sphere } from "../formats/geometry.js";
import { transformDirection, transformPoint } from "../math/transform.js";
import { add, cross, perpendicular, scaled, vertexAt, type Vec3 } from "../math/vector.js";
import { boneIn } from "../runtime/bone-pose.js";
import type { Pose } from "../runtime/pose.js";

const INK: Color = [0.18, 0.29, 0.5, 1];
const BALL = sphere(1, 10, 6);
/** Four corners round the head, and the tail. */
const PYRAMID = [0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 0, 2, 1, 0, 3, 2];

/** Each bone as a pyramid of triangles in its colour and width, then each point as a ball, in the world. */
export function skeletonMesh(pose: Pose, size: number): Required<Pick<Primitive, "positions" | "colors">> {
  const { bones, nodes } = pose.model;
  const [positions, colors]: number[][] = [[], []];
  const addTriangles = (corners: Iterable<number>, pointAt: (corner: number) => Vec3, color: Color): void => {
    const paint = linear(color);
    for (const corner of corners) {
      positions.push(...pointAt(corner));
      colors.push(...paint);
    }
  };
  bones.forEach(({ node, width, color }, bone) => {
    const { head, tail, length, direction } = boneIn(pose, bone);
    const front = perpendicular(direction, transformDirection(pose.world(node).matrix, [0, 0, 1]));
    const left = cross(front, direction);
    const reach = length > 0 ? width || Math.min(0.1 * length, 0.012 * size) : 0;
    const corners = [left, front, scaled(left, -1), scaled(front, -1)].map((way) => add(head, scaled(way, reach)));
    addTriangles(PYRAMID, (corner) => corners[corner] ?? tail, color ?? INK);
  });
  nodes.forEach(({ point }, node) => {
    // Where there is nothing else to see, each node is a point.
    if (!point && bones.length > 0) return;
    const centre = transformPoint(pose.world(node).matrix, point?.position ?? [0, 0, 0]);
    const radius = Math.max((point?.size ?? 0) / 2, 0.008 * size);
    addTriangles(BALL.indices, (corner) => add(centre, scaled(vertexAt(BALL.positions, corner), radius)), INK);
  });
  return { positions: Float32Array.from(positions), colors: Float32Array.from(colors) };
}

/** The bone that a corner of that mesh belongs to, counting on past the last bone for the points. */
export function boneOfCorner(corner: number): number {
  return Math.floor(corner / PYRAMID.length);
}
