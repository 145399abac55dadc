import type { Outline } from "../../../body/outline.js";
import { groupBy } from "../../../math/group-by.js";
import { boundsOf } from "../../../scene/bounds.js";
import { appendSvg, setAttributes } from "../../dom/elements.js";
import { INK, polygonPath, type Layer, type Scene } from "./layer.js";

const FAR = [118, 150, 205];
const NEAR = [196, 217, 250];

/** The body's parts in depth order, the farther ones darker. */
export function outlineLayer({ svg, body, camera }: Scene): Layer {
  const group = appendSvg(svg, "g", { class: "body", stroke: INK, "stroke-width": 2.5, "stroke-linejoin": "round" });
  // Painting the fill over the stroke hides the edges inside a part, and where an outline folds across itself.
  group.setAttribute("paint-order", "stroke");
  const paths = partsOf(body.outline$.value).map(() => appendSvg(group, "path"));
  return {
    sources: [body.outline$],
    draw() {
      const parts = partsOf(body.outline$.value);
      const far = parts[0]?.depth;
      // Against the picture's size too, so that a nearly flat pose is not shaded as a deep one.
      const range = Math.max(parts[parts.length - 1]?.depth - far, (0.1 * camera.height) / camera.scale);
      parts.forEach(({ outlines, depth }, i) => {
        const distance = (parts[parts.length - 1].depth - depth) / range;
        const fill = `rgb(${NEAR.map((channel, c) => Math.round(channel + (FAR[c] - channel) * distance)).join(",")})`;
        const polygons = outlines.map(({ points }) => polygonPath(camera, points));
        setAttributes(paths[i], { d: polygons.join(""), fill });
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
