import { show } from "../../description/errors.js";
import { BODY_COLOR } from "../../description/mesh-description.js";
import { vertexAt, type Vec3 } from "../../math/vector.js";
import type { Rig } from "../../rig/rig.js";
import { paintOf, type Cast } from "../../scene/contents.js";
import { frame, groundUnder } from "../../scene/framing.js";
import { skeletonMesh } from "../../scene/skeleton-mesh.js";
import { landmarks } from "../../scene/survey.js";
import { posedMesh } from "../../skin/posed-mesh.js";
import { encodePng, samplerOf, type Sampler } from "./bitmap.js";
import { Canvas } from "./canvas.js";
import { Shading, type Surface } from "./shade.js";

/** The most vertices of a primitive that the camera is fitted to. */
const FRAMED_VERTICES = 20_000;

export function renderImage(
  rig: Rig,
  cast: Cast,
  width: number,
  height: number,
  grid: boolean,
): { png: Buffer; warnings: string[] } {
  const warnings: string[] = [];
  const surfaces = surfacesOf(rig, cast, warnings);
  const points = [
    ...surfaces.flatMap(({ primitive }) => somePoints(primitive.positions)),
    ...(cast.bones ? landmarks(rig.core.pose, false) : []),
  ];
  const framing = frame(points, rig.up, width / height, 0.14);
  const samples = width * height > 4e6 ? 1 : width * height > 1e6 ? 2 : 3;
  const canvas = new Canvas(samples * width, samples * height);
  const shading = new Shading(canvas, samples, framing, rig.up);
  const bones: Surface[] = cast.bones
    ? [{ primitive: skeletonMesh(rig.core.pose, framing.size), color: [1, 1, 1, 1] }]
    : [];

  if (grid) shading.ground([...surfaces, ...bones], groundUnder(points, rig.up, framing.size));
  const isClear = ({ alphaMode }: Surface): number => Number(alphaMode === "blend");
  for (const surface of surfaces.sort((a, b) => isClear(a) - isClear(b))) shading.surface(surface);
  canvas.forgetDepths();
  for (const surface of bones) shading.surface(surface);
  return { png: encodePng(width, height, canvas.pixels(samples)), warnings };
}

function surfacesOf(rig: Rig, { meshes, body, skinning }: Cast, warnings: string[]): Surface[] {
  const samplers = new Map<number, Sampler | undefined>();
  const samplerAt = (texture: number): Sampler | undefined => {
    if (samplers.has(texture)) return samplers.get(texture);
    const { name, image, wrap } = rig.textures[texture];
    samplers.set(texture, undefined);
    try {
      // The reader has warned of an image that is missing.
      if (image) samplers.set(texture, samplerOf(image, wrap));
    } catch (error) {
      warnings.push(`the texture ${show(name ?? `#${texture}`)} is not drawn: ${(error as Error).message}`);
    }
    return samplers.get(texture);
  };
  const own = meshes.flatMap((node) =>
    posedMesh(rig, node.name, { skinning })
      .buffers()
      .primitives.map((primitive): Surface => {
        const { color, alphaMode, texture } = paintOf(rig, node, primitive);
        const sample = texture === undefined ? undefined : samplerAt(texture);
        return { primitive, color, alphaMode, texture: sample && { sample, matrix: node.textureMatrix$.value } };
      }),
  );
  return body ? [...own, { primitive: body.buffers().primitives[0], color: BODY_COLOR }] : own;
}

function somePoints(positions: Float32Array): Vec3[] {
  const stride = Math.ceil(positions.length / 3 / FRAMED_VERTICES);
  return Array.from({ length: positions.length / 3 / stride }, (_, i) => vertexAt(positions, stride * i));
}
