import type { Material, Texture } from "../../description/mesh-description.js";
import { toSrgb } from "../../math/color.js";
import type { Json } from "../json.js";
import type { ReadContext } from "../read-context.js";
import { readUri } from "./buffers.js";

export const WRAP_CODES = { 10497: "repeat", 33071: "clamp", 33648: "mirror" } as const;
const OTHER_MAPS = ["normalTexture", "occlusionTexture", "emissiveTexture"];

/** The base colour of each material, and only the textures that hold one. */
export async function readMaterials(
  gltf: Json,
  views: readonly (Uint8Array | null)[],
  context: ReadContext,
): Promise<{ materials: Material[]; textures: Texture[] }> {
  const declared = gltf.get("textures").items();
  const used = new Map<Json, number>();
  const materials = gltf
    .get("materials")
    .items()
    .map((material): Material => {
      const pbr = material.get("pbrMetallicRoughness");
      const [red, green, blue, alpha] = pbr.get("baseColorFactor").optional?.numbers(4) ?? [1, 1, 1, 1];
      const texture = pbr.get("baseColorTexture").optional?.get("index").pick(declared);
      if (texture && !used.has(texture)) used.set(texture, used.size);
      const glows = material.get("emissiveFactor").numbers().some(Boolean);
      if (glows || pbr.get("metallicRoughnessTexture").exists || OTHER_MAPS.some((map) => material.get(map).exists)) {
        context.warn(undefined, "a material's glow, and its textures other than the base colour's, are left out");
      }
      if (material.get("alphaMode").value === "MASK" && (material.get("alphaCutoff").optional?.number() ?? 0.5) !== 0.5)
        context.warn(undefined, "a material's alphaCutoff is taken to be 0.5");
      return {
        name: material.get("name").optional?.string(),
        color: [toSrgb(red), toSrgb(green), toSrgb(blue), alpha],
        texture: texture && used.get(texture),
        doubleSided: material.get("doubleSided").value === true,
        alphaMode:
          material.get("alphaMode").optional?.lookUp({ OPAQUE: "opaque", MASK: "mask", BLEND: "blend" } as const) ??
          "opaque",
        metallic: pbr.get("metallicFactor").optional?.number() ?? 1,
        roughness: pbr.get("roughnessFactor").optional?.number() ?? 1,
      };
    });
  const [images, samplers] = [gltf.get("images").items(), gltf.get("samplers").items()];
  const loaded = new Map<Json, Uint8Array | null>();
  const textures: Texture[] = [];
  for (const texture of used.keys()) {
    const image = texture.get("source").optional?.pick(images);
    if (!image) texture.warn("it has no plain image, and is left out");
    else if (!loaded.has(image)) {
      const uri = image.get("uri");
      loaded.set(
        image,
        uri.exists ? await readUri(uri, (path) => context.readImage(path)) : image.get("bufferView").pick(views),
      );
    }
    const sampler = texture.get("sampler").optional?.pick(samplers);
    const bytes = image && loaded.get(image);
    textures.push({
      name: image?.get("name").optional?.string(),
      image: bytes ? new Uint8Array(bytes) : undefined,
      wrap: ["wrapS", "wrapT"].map((way) => sampler?.get(way).optional?.lookUp(WRAP_CODES) ?? "repeat"),
    });
  }
  return { materials, textures };
}
