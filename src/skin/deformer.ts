import type { Mesh, Primitive } from "../description/mesh-description.js";
import { smoothNormals } from "../math/normals.js";
import { applyStencils } from "../math/subdivision.js";
import { IDENTITY, matrixOf } from "../math/transform.js";
import type { Pose } from "../runtime/pose.js";
import { sameData } from "../stream/same-data.js";
import { influencesOf, type Influences } from "./influences.js";
import type { Mesher } from "./live-mesh.js";
import { Palette } from "./palette.js";
import { skinFast } from "./simd-skinning.js";
import type { SkinningMethod, Vertices } from "./skinning.js";
import { subdivided } from "./subdivided.js";

interface Pipeline {
  readonly source: Primitive;
  readonly influences: Influences;
  readonly palette: Palette;
  readonly morphed: Vertices;
  /** The skinned vertices, and then each level of subdivision. */
  readonly levels: readonly Vertices[];
}

/** One node's mesh in the world: morphed, then skinned (or just moved with the node), then subdivided. */
export class Deformer implements Mesher {
  computed = 0;
  readonly mesh: Mesh;
  private revision = 0;
  private weights: readonly number[] = [];
  private readonly palettes: Palette[];
  private readonly pipelines: Pipeline[];

  constructor(
    public pose: Pose,
    private readonly node: number,
    method: SkinningMethod,
    withNormals: boolean,
  ) {
    const { nodes, nodeIndex, meshes, skins } = pose.model;
    const mesh = meshes[nodes[node].mesh!];
    const skin = skins[nodes[node].skin ?? -1] as (typeof skins)[number] | undefined;
    const rigid = new Palette([node], matrixOf(IDENTITY), false);
    const skinned = skin?.joints.length
      ? new Palette(
          skin.joints.map((name) => nodeIndex.get(name)!),
          skin.inverseBindMatrices,
          method === "dual-quaternion",
        )
      : rigid;
    this.pipelines = mesh.primitives.map((source) =>
      pipelineOf(source, source.joints ? skinned : rigid, skinned !== rigid, withNormals),
    );
    this.palettes = [...new Set(this.pipelines.map(({ palette }) => palette))];
    const primitives = this.pipelines.map(({ source, levels }) => {
      const { indices, mode, uvs, colors, material } = source.subdivision ? subdivided(source).primitive : source;
      return { ...levels.at(-1)!, indices, mode, uvs, colors, material };
    });
    this.mesh = { name: mesh.name, primitives };
  }

  update(): number {
    const { pose, node } = this;
    const weights = pose.model.nodes[node].weights.length > 0 ? pose.weights(node) : this.weights;
    const hasMorphed = !sameData(weights, this.weights);
    this.weights = weights;
    const worlds = pose.worldMatrices();
    const moved = this.palettes.filter((palette) => palette.update(worlds));
    const before = this.computed;
    for (const { source, influences, palette, morphed, levels } of this.pipelines) {
      const morphs = hasMorphed && source.targets !== undefined;
      if (morphs) morph(source, weights, morphed);
      else if (!moved.includes(palette)) continue;
      const skinned = skinFast(morphed, levels[0], influences, palette, morphs);
      this.computed += skinned;
      if (skinned === 0 || !source.subdivision) continue;
      const { steps, triangles } = subdivided(source);
      steps.forEach(
        (stencils, i) =>
          (this.computed += applyStencils(stencils, levels[i].positions, 3, levels[i + 1].positions).length / 3),
      );
      const { positions, normals } = levels.at(-1)!;
      if (normals) smoothNormals(positions, triangles, normals);
    }
    return this.computed > before ? ++this.revision : this.revision;
  }
}

function pipelineOf(source: Primitive, palette: Palette, hasSkin: boolean, withNormals: boolean): Pipeline {
  const { positions, targets, subdivision } = source;
  const normals = withNormals ? source.normals : undefined;
  const lengths = [
    positions.length,
    ...(subdivision ? subdivided(source).steps.map(({ first }) => 3 * (first.length - 1)) : []),
  ];
  return {
    source,
    influences: influencesOf(hasSkin || !source.joints ? source : { positions }),
    palette,
    morphed: targets ? { positions: positions.slice(), normals: normals?.slice() } : source,
    levels: lengths.map((length, level) => ({
      positions: new Float32Array(length),
      normals: normals && level === lengths.length - 1 ? new Float32Array(length) : undefined,
    })),
  };
}

function morph(source: Primitive, weights: readonly number[], out: Vertices): void {
  for (const part of ["positions", "normals"] as const) {
    const values = out[part];
    values?.set(source[part]!);
    source.targets!.forEach(({ [part]: offsets }, target) => {
      const weight = weights[target];
      if (values && offsets && weight) for (let i = 0; i < values.length; i++) values[i] += weight * offsets[i];
    });
  }
}
