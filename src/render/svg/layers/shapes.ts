import type { Vec2 } from "../../../math/vector.js";
import type { AnyStream } from "../../../stream/stream.js";
import { appendSvg, setAttributes, type Attributes } from "../../dom/elements.js";
import type { Layer, Scene } from "./layer.js";

/** One filled path. */
export interface Shape {
  /** Its distance toward the viewer. */
  readonly depth: number;
  readonly d: string;
  readonly fill: string;
  readonly opacity: number | null;
}

/** Shapes of one kind: a body's outlines, or the silhouettes of meshes. */
export interface ShapeSet {
  /** The class of the group that holds them. */
  readonly name: string;
  readonly stroke: Attributes;
  readonly sources: readonly AnyStream[];
  /** The points on their edges, in the view's plane, for the camera to take in. */
  edgePoints(): Vec2[];
  /** As the camera sees them now. */
  shapes(): Shape[];
}

/** The shapes of all sets from the farthest to the nearest, so that a sword can pass behind the body that holds it. */
export function shapeLayer({ svg }: Scene, sets: readonly ShapeSet[]): Layer {
  const group = appendSvg(svg, "g", {
    class: sets.map(({ name }) => name).join(" "),
    ...sets[0].stroke,
    "stroke-linejoin": "round",
    // Painting the fill over the stroke hides the edges inside a shape, and where an outline folds across itself.
    "paint-order": "stroke",
  });
  const paths: SVGElement[] = [];
  return {
    sources: sets.flatMap(({ sources }) => sources),
    draw() {
      const shapes = sets
        .flatMap((set) => set.shapes().map((shape) => ({ ...shape, stroke: sets.length > 1 ? set.stroke : {} })))
        .sort((a, b) => a.depth - b.depth);
      for (const path of paths.splice(shapes.length)) path.remove();
      shapes.forEach(({ d, fill, opacity, stroke }, i) =>
        setAttributes((paths[i] ??= appendSvg(group, "path")), { d, fill, opacity, ...stroke }),
      );
    },
  };
}
