// The tests that contacts are made of, for shapes of your own.

import { checkList, checkNotNegative, checkPoint, checkVector, refuse } from "../description/check-values.js";
import { capsuleOverlap, type Capsule } from "../math/capsules.js";
import { polygonOverlap, type Overlap } from "../math/polygons.js";
import { commonPoints } from "../math/segments.js";
import type { Vec2, Vec3 } from "../math/vector.js";

type Segment = readonly [Vec2, Vec2];

/** No point, one, or the two ends of the stretch that collinear segments share, in the first one's direction. */
export function intersectSegments(a: Segment, b: Segment): Vec2[] {
  const ends = [a, b].flatMap((segment) =>
    segment?.length === 2 ? pointsOf(segment, "a segment") : refuse("a segment", "two points", segment),
  );
  return commonPoints(...(ends as [Vec2, Vec2, Vec2, Vec2]));
}

/**
 * Takes two closed polygons, such as the `points` of outlines. The normal and depth are those of their convex hulls.
 */
export function intersectOutlines(a: readonly Vec2[], b: readonly Vec2[]): Overlap<Vec2> | null {
  return polygonOverlap(pointsOf(a, "an outline"), pointsOf(b, "an outline"));
}

/** With radii of 0, this tells whether two segments in space meet. */
export function intersectCapsules(a: Capsule, b: Capsule): Overlap<Vec3> | null {
  const checked = (capsule: Capsule): Capsule => ({
    from: checkVector(capsule?.from, "a capsule's from"),
    to: checkVector(capsule.to, "a capsule's to"),
    radius: checkNotNegative(capsule.radius, "a capsule's radius"),
  });
  return capsuleOverlap(checked(a), checked(b));
}

function pointsOf(points: readonly Vec2[], what: string): Vec2[] {
  return checkList(points, what).map((point) => checkPoint(point, `a point of ${what}`));
}
