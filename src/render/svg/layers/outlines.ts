import type { Mounts } from "../../../body/coverage.js";
import type { Outline } from "../../../body/outline.js";
import { groupBy } from "../../../math/group-by.js";
import { boundsOf } from "../../../scene/bounds.js";
import { INK, polygonPath, type Scene } from "./layer.js";
import type { Shape, ShapeSet } from "./shapes.js";

/** Red, green and blue, from 0 to 255. */
const FAR_COLOR = [118, 150, 205];
const NEAR_COLOR = [196, 217, 250];

/** The body of some pieces of the rig, with a shape for each of its parts. The farther ones are darker. */
export function outlineShapes({ body, camera }: Scene, mounts: Mounts): ShapeSet {
  const shownBones = new Set(body.limbs.flatMap(({ name, mount }) => (mounts.has(mount) ? name : [])));
  const shown = (): Outline[] => body.outline$.value.filter(({ bones }) => bones.some((name) => shownBones.has(name)));
  return {
    name: "body",
    stroke: { stroke: INK, "stroke-width": 2.5 },
    sources: [body.outline$],
    edgePoints: () => shown().flatMap(({ points }) => points),
    shapes() {
      const parts = partsOf(shown());
      if (parts.length === 0) return [];
      const [farthest, nearest] = [parts[0].depth, parts[parts.length - 1].depth];
      // The range is at least a tenth of the picture, so that a nearly flat pose is not shaded as a deep one.
      const range = Math.max(nearest - farthest, (0.1 * camera.height) / camera.scale);
      return parts.map(({ outlines, depth }): Shape => {
        const share = (nearest - depth) / range;
        const color = NEAR_COLOR.map((channel, i) => Math.round(channel + (FAR_COLOR[i] - channel) * share));
        const d = outlines.map(({ points }) => polygonPath(camera, points)).join("");
        return { depth, d, fill: `rgb(${color.join(",")})`, opacity: null };
      });
    },
  };
}

/** From the farthest to the nearest. */
function partsOf(outlines: readonly Outline[]): { outlines: Outline[]; depth: number }[] {
  const parts = groupBy(outlines, ({ part }) => part);
  return Array.from(parts.values(), (own) => ({ outlines: own, depth: meanDepth(own) })).sort(
    (a, b) => a.depth - b.depth,
  );
}

/** Weighted by size, so that five fingers do not outweigh their arm. */
function meanDepth(outlines: readonly Outline[]): number {
  let sum = 0;
  let weights = 0;
  for (const { points, depth } of outlines) {
    const [left, bottom, right, top] = boundsOf(points);
    const weight = (right - left) ** 2 + (top - bottom) ** 2;
    sum += weight * depth;
    weights += weight;
  }
  return weights > 0 ? sum / weights : outlines[0].depth;
}
