import { IDENTITY, matrixOf, transformDirection, type Mat4 } from "../../../math/transform.js";
import { add, withLength, type Vec3 } from "../../../math/vector.js";
import { appendSvg, setAttributes } from "../../dom/elements.js";
import { pathThrough, type Layer, type Scene } from "./layer.js";

const AXES: [Vec3, string][] = [
  [[1, 0, 0], "#d6336c"],
  [[0, 1, 0], "#2b8a3e"],
  [[0, 0, 1], "#1c7ed6"],
];
const AXIS_PIXELS = 42;

/** The world's frame and each node's, with its name: x red, y green, z blue. */
export function axesLayer({ svg, body, camera, place }: Scene): Layer {
  const group = appendSvg(svg, "g", { class: "axes", "stroke-width": 2, "stroke-linecap": "round" });
  const frames = [
    { name: "world", matrix: (): Mat4 => matrixOf(IDENTITY) },
    ...body.rig.nodes.map((node) => ({ name: node.name, matrix: (): Mat4 => node.value.matrix })),
  ].map((frame) => ({
    ...frame,
    lines: AXES.map(([, stroke]) => appendSvg(group, "path", { stroke })),
    label: appendSvg(group, "text", { fill: "currentColor", "text-anchor": "end", "font-size": 13 }, frame.name),
  }));
  return {
    draw() {
      for (const frame of frames) {
        const matrix = frame.matrix();
        const origin: Vec3 = [matrix[12], matrix[13], matrix[14]];
        const [x, y] = place(origin);
        AXES.forEach(([axis], i) => {
          const tip = add(origin, withLength(transformDirection(matrix, axis), AXIS_PIXELS / camera.scale));
          setAttributes(frame.lines[i], { d: pathThrough([[x, y], place(tip)]) });
        });
        setAttributes(frame.label, { x: x - 16, y: y + 26 });
      }
    },
  };
}
