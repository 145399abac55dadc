import { roundStep } from "../../../scene/environment.js";
import { appendSvg, setAttributes } from "../../dom/elements.js";
import { pathThrough, type Layer, type Scene } from "./layer.js";

/** In pixels. */
const MIN_SPACING = 48;

/** Lines at round world coordinates, which show travel when the camera follows. The ground, at 0, is stronger. */
export function gridLayer({ svg, camera, body }: Scene): Layer {
  const lines = appendSvg(svg, "path", { class: "grid", stroke: "currentColor", "stroke-opacity": 0.08 });
  const ground = appendSvg(svg, "path", { class: "ground", stroke: "currentColor", "stroke-opacity": 0.3 });
  const label = appendSvg(svg, "text", { x: 6, y: 14, fill: "currentColor", "fill-opacity": 0.55 });
  const { width, height } = camera;
  return {
    draw() {
      const step = roundStep(MIN_SPACING / camera.scale);
      const spacing = step * camera.scale;
      const [zeroX, zeroY] = camera.toPixels([0, 0]);
      const linePositions = (zero: number, size: number): number[] =>
        Array.from(
          { length: Math.ceil(size / spacing) },
          (_, i) => (((zero % spacing) + spacing) % spacing) + i * spacing,
        );
      const horizontal = (y: number): string =>
        pathThrough([
          [0, y],
          [width, y],
        ]);
      const verticals = linePositions(zeroX, width).map((x) =>
        pathThrough([
          [x, 0],
          [x, height],
        ]),
      );
      setAttributes(lines, { d: [...verticals, ...linePositions(zeroY, height).map(horizontal)].join("") });
      setAttributes(ground, { d: body.view === "top" ? null : horizontal(zeroY) });
      label.textContent = `${body.view} view, grid ${Number(step.toPrecision(1))} ${body.rig.unit ?? ""}`.trim();
    },
  };
}
