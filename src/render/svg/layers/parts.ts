import { materialOf } from "../../../scene/contents.js";
import type { Part } from "../../../scene/parts.js";
import { appendSvg, setAttributes } from "../../dom/elements.js";
import { polygonPath, type Layer, type Scene } from "./layer.js";

const TEXTURED = [0.77, 0.85, 0.98, 1];

/** A rig's meshes as silhouettes in their own colours, the nearest on top. */
export function partLayer({ svg, body, camera }: Scene, parts: readonly Part[]): Layer {
  const group = appendSvg(svg, "g", {
    class: "parts",
    stroke: "#39424e",
    "stroke-width": 1.6,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  });
  const paths = parts.map(() => appendSvg(group, "path"));
  return {
    sources: parts.flatMap(({ node, shape$ }) => [shape$, node.color$]),
    draw() {
      parts
        .toSorted((a, b) => a.shape$.value.depth - b.shape$.value.depth)
        .forEach(({ node, primitive, shape$ }, i) => {
          const { color: paint, texture } = materialOf(body.rig, node, primitive);
          // Under a texture, which is not drawn, the colour is mostly plain white.
          const own = texture === undefined ? paint : paint.map((channel, part) => channel * TEXTURED[part]);
          const color = own.slice(0, 3).map((channel) => 255 * channel);
          const d = shape$.value.loops.map((loop) => polygonPath(camera, loop)).join("");
          setAttributes(paths[i], {
            d,
            fill: `rgb(${color.map(Math.round).join(",")})`,
            opacity: own[3] < 1 ? own[3] : null,
          });
        });
    },
  };
}
