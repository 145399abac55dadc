import type { Primitive } from "../description/mesh-description.js";
import { memoised } from "../math/memoised.js";
import { smoothNormals } from "../math/normals.js";
import { applyStencils, edgesOf, subdivisionSteps, type Stencils } from "../math/subdivision.js";
import { influencesOf } from "./influences.js";

export interface Subdivided {
  readonly steps: readonly Stencils[];
  /** The finest level's. */
  readonly triangles: Uint32Array;
  /** The finest level at rest, without weights or morph targets. */
  readonly primitive: Primitive;
}

/** The stencils are built once for a primitive, however many meshes follow it. */
export const subdivided = /* @__PURE__ */ memoised((control: Primitive): Subdivided => {
  const { scheme = "loop", steps: count, mode } = control.subdivision!;
  const vertices = control.positions.length / 3;
  const indices = control.indices ?? new Uint32Array(vertices).map((_, i) => i);
  const steps = subdivisionSteps(indices, vertices, scheme, count);
  const triangles = steps.at(-1)?.indices ?? indices;
  const positions = refine(steps, control.positions, 3);
  const primitive = {
    positions,
    indices: mode === "points" ? undefined : mode === "lines" ? edgesOf(triangles) : triangles,
    mode,
    normals: control.normals && smoothNormals(positions, triangles),
    uvs: control.uvs && refine(steps, control.uvs, 2),
    colors: control.colors && refine(steps, control.colors, 4),
    material: control.material,
  };
  return { steps, triangles, primitive };
});

/**
 * For a format with no subdivision: the finest level, with weights and morph targets subdivided as its positions are.
 */
export function withoutSubdivision(control: Primitive): Primitive {
  if (!control.subdivision) return control;
  const { steps, primitive } = subdivided(control);
  const targets = control.targets?.map(({ name, positions }) => ({ name, positions: refine(steps, positions, 3) }));
  return { ...primitive, targets, ...(control.joints && refineWeights(steps, control)) };
}

function refine(steps: readonly Stencils[], values: Float32Array, width: number): Float32Array {
  return steps.reduce((coarse, stencils) => applyStencils(stencils, coarse, width), values);
}

/** Each vertex keeps its four heaviest, which is all that most programs read. */
function refineWeights(steps: readonly Stencils[], control: Primitive): Pick<Primitive, "joints" | "weights"> {
  const { groups, firstInfluence, firstVertex, vertices, ...coarse } = influencesOf(control);
  const size = 4 * (steps.length > 0 ? steps.at(-1)!.first.length - 1 : vertices.length);
  const [joints, weights] = [new Uint32Array(size), new Float32Array(size)];
  for (const joint of new Set(coarse.joints)) {
    const own = new Float32Array(vertices.length);
    for (let group = 0; group < groups; group++) {
      for (let i = firstInfluence[group]; i < firstInfluence[group + 1]; i++) {
        if (coarse.joints[i] === joint)
          for (const vertex of vertices.subarray(firstVertex[group], firstVertex[group + 1]))
            own[vertex] += coarse.weights[i];
      }
    }
    refine(steps, own, 1).forEach((weight, vertex) => {
      let lightest = 4 * vertex;
      for (let i = lightest + 1; i < 4 * vertex + 4; i++) if (weights[i] < weights[lightest]) lightest = i;
      if (weight > weights[lightest]) [joints[lightest], weights[lightest]] = [joint, weight];
    });
  }
  return { joints, weights };
}
