import type { Limb } from "../anatomy/limbs.js";
import type { Body3d } from "../body/solid/thick-bones-3d.js";
import type { Body } from "../body/thick-bones.js";
import { capsuleOverlap, groundOverlap, type Capsule } from "../math/capsules.js";
import { polygonOverlap, type Overlap } from "../math/polygons.js";
import type { Vec2, Vec3 } from "../math/vector.js";
import { viewPlane } from "../math/view.js";
import type { Stream } from "../stream/stream.js";
import type { Box } from "./sweep.js";

/** What contacts need to know about one kind of body. */
export interface Kind<AnyBody, Shape, Vector> {
  shapeOf(body: AnyBody, limb: Limb): Stream<Shape>;
  boxOf(shape: Shape): Box;
  overlap(a: Shape, b: Shape): Overlap<Vector> | null;
  onGround(body: AnyBody, shape: Shape, level: number): Overlap<Vector> | null;
}

/** Each bone is a capsule. */
export const SOLID: Kind<Body3d, Capsule, Vec3> = {
  shapeOf: (body, limb) => body.capsuleOf(limb),
  boxOf: ({ from, to, radius }) => [
    from.map((own, axis) => Math.min(own, to[axis]) - radius),
    from.map((own, axis) => Math.max(own, to[axis]) + radius),
  ],
  overlap: capsuleOverlap,
  onGround: ({ rig }, capsule, level) => groundOverlap(capsule, viewPlane("front", rig.up).up, level),
};

/** Each bone is its own piece of the outline. */
export const FLAT: Kind<Body, readonly Vec2[], Vec2> = {
  shapeOf: (body, limb) => body.pieceOf(limb),
  boxOf: (points) => {
    const most = (pick: (...values: number[]) => number): number[] =>
      [0, 1].map((axis) => pick(...points.map((point) => point[axis])));
    return [most(Math.min), most(Math.max)];
  },
  overlap: polygonOverlap,
  onGround(_, points, level) {
    const [x, y] = points.reduce((a, b) => (b[1] < a[1] ? b : a));
    return y > level ? null : { point: [x, level], normal: [0, 1], depth: level - y };
  },
};
