import { SCHEMES } from "../math/subdivision.js";
import {
  checkBetween,
  checkBoolean,
  checkChoice,
  checkFields,
  checkList,
  checkNotNegative,
  checkNumbers,
  isArrayLike,
  refuse,
} from "./check-values.js";
import type { RigDescription } from "./description.js";
import { count, RigError } from "./errors.js";
import { CORNERS, WRAPS, type Material, type Primitive, type Texture } from "./mesh-description.js";
import type { Model } from "./model.js";
import { unknownName } from "./names.js";

type AnyPrimitive = Primitive<ArrayLike<number>, ArrayLike<number>>;
export type Looks = Pick<Model, "meshes" | "materials" | "textures" | "skins">;

const PRIMITIVE_FIELDS = [
  "positions",
  "indices",
  "mode",
  "normals",
  "uvs",
  "colors",
  "joints",
  "weights",
  "targets",
  "subdivision",
  "material",
];
const MODES = ["triangles", "lines", "points"] as const;
/** With any more, the corners of one triangle would be past what an index can count. */
export const MAX_SUBDIVISION_STEPS = 14;

export function checkLooks(description: RigDescription): Looks {
  const textures = checkList(description.textures ?? [], "textures").map(checkTexture);
  const materials = checkList(description.materials ?? [], "materials").map((material, i) =>
    checkMaterial(material, `material ${i}`, textures.length),
  );
  const meshes = checkList(description.meshes ?? [], "meshes").map((mesh, i) => ({
    ...checkNamed(mesh, ["primitives"], `mesh ${i}`),
    primitives: checkList(mesh.primitives, `the primitives of mesh ${i}`).map((primitive, j) =>
      checkPrimitive(primitive, `primitive ${j} of mesh ${i}`, materials.length),
    ),
  }));
  const skins = checkList(description.skins ?? [], "skins").map((skin, i) => {
    const { length } = checkList(
      checkNamed(skin, ["joints", "inverseBindMatrices"], `skin ${i}`).joints,
      `the joints of skin ${i}`,
    );
    return {
      ...skin,
      inverseBindMatrices: floats(skin.inverseBindMatrices, 16 * length, `the inverse bind matrices of skin ${i}`),
    };
  });
  return { meshes, materials, textures, skins };
}

/** That each skin's joints exist, and that no vertex names a joint its skin lacks. */
export function checkSkinning({
  nodes,
  nodeIndex,
  meshes,
  skins,
}: Pick<Model, "nodes" | "nodeIndex" | "meshes" | "skins">): void {
  for (const joint of skins.flatMap(({ joints }) => joints)) {
    if (!nodeIndex.has(joint)) throw unknownName("node", joint, nodeIndex.keys());
  }
  const checked = new Set<string>();
  for (const { mesh, skin } of nodes) {
    if (mesh === null || skin === null || checked.has(`${mesh} ${skin}`)) continue;
    checked.add(`${mesh} ${skin}`);
    const { length } = skins[skin].joints;
    if (
      meshes[mesh].primitives.some(({ joints, weights }) =>
        joints?.some((joint, i) => joint >= length && weights![i] !== 0),
      )
    ) {
      throw new RigError(`mesh ${mesh} uses a joint beyond the ${length} of skin ${skin}`);
    }
  }
}

export function checkIndex(value: unknown, size: number, what: string): number {
  const isInside = Number.isInteger(value) && (value as number) >= 0 && (value as number) < size;
  return isInside ? (value as number) : refuse(what, `a place in a list of ${size}`, value);
}

function checkNamed<T extends { name?: string }>(value: T, fields: string[], what: string): T {
  const { name = "" } = checkFields(value, ["name", ...fields], what);
  return typeof name === "string" ? value : refuse(`the name of ${what}`, "a string", name);
}

function checkTexture(texture: Texture, i: number): Texture {
  const { image, wrap = [] } = checkNamed(texture, ["image", "wrap"], `texture ${i}`);
  if (image !== undefined && !(image instanceof Uint8Array)) refuse(`the image of texture ${i}`, "bytes", image);
  for (const mode of checkList(wrap, `the wrap of texture ${i}`)) checkChoice(mode, WRAPS, `the wrap of texture ${i}`);
  return { ...texture };
}

function checkMaterial(material: Material, what: string, textureCount: number): Material {
  const amounts = ["metallic", "roughness", "specularity", "shininess"] as const;
  const { color, texture, doubleSided, alphaMode } = checkNamed(
    material,
    ["color", "texture", "doubleSided", "alphaMode", ...amounts],
    what,
  );
  checkNumbers(color ?? [1, 1, 1, 1], [4], `the color of ${what}`);
  if (texture !== undefined) checkIndex(texture, textureCount, `the texture of ${what}`);
  checkBoolean(doubleSided ?? false, `doubleSided of ${what}`);
  checkChoice(alphaMode ?? "opaque", ["opaque", "mask", "blend"], `the alphaMode of ${what}`);
  for (const amount of amounts) checkNotNegative(material[amount] ?? 0, `${amount} of ${what}`);
  return { ...material };
}

function checkPrimitive(primitive: AnyPrimitive, what: string, materialCount: number): Primitive {
  const { positions, indices, joints, weights, targets, material } = checkFields(primitive, PRIMITIVE_FIELDS, what);
  const vertices = Math.ceil((positions?.length ?? 0) / 3);
  const perVertex = (values: ArrayLike<number> | undefined, width: number, name: string): Float32Array | undefined =>
    values == null ? undefined : floats(values, width * vertices, `the ${name} of ${what}`);
  const mode = checkChoice(primitive.mode ?? "triangles", MODES, `the mode of ${what}`);
  if ((indices?.length ?? vertices) % CORNERS[mode] !== 0)
    throw new RigError(`${what} does not hold a whole number of ${mode}`);
  if (joints?.length !== weights?.length) throw new RigError(`${what} needs a weight for each joint`);
  return {
    positions: floats(positions, 3 * vertices, `the positions of ${what}`),
    indices: indices == null ? undefined : places(indices, vertices, `an index of ${what}`),
    mode: primitive.mode,
    normals: perVertex(primitive.normals, 3, "normals"),
    uvs: perVertex(primitive.uvs, 2, "uvs"),
    colors: perVertex(primitive.colors, 4, "colors"),
    joints: joints == null ? undefined : places(joints, 2 ** 16, `a joint of ${what}`),
    weights: perVertex(weights, Math.ceil((weights?.length ?? 0) / Math.max(1, vertices)), "weights"),
    targets:
      targets == null
        ? undefined
        : checkList(targets, `the targets of ${what}`).map((target) => ({
            ...checkNamed(target, ["positions", "normals"], `a target of ${what}`),
            positions: floats(target.positions, 3 * vertices, `a target's positions in ${what}`),
            normals: perVertex(target.normals, 3, "target normals"),
          })),
    subdivision:
      primitive.subdivision == null
        ? undefined
        : checkSubdivision(primitive.subdivision, mode, `the subdivision of ${what}`),
    material: material === undefined ? undefined : checkIndex(material, materialCount, `the material of ${what}`),
  };
}

function checkSubdivision(
  subdivision: NonNullable<Primitive["subdivision"]>,
  ownMode: string,
  what: string,
): Primitive["subdivision"] {
  const { scheme = "loop", steps, mode = "triangles" } = checkFields(subdivision, ["scheme", "steps", "mode"], what);
  if (ownMode !== "triangles") throw new RigError(`${what} needs triangles`);
  checkChoice(scheme, SCHEMES, `the scheme of ${what}`);
  checkChoice(mode, MODES, `the mode of ${what}`);
  if (!Number.isInteger(checkBetween(steps, 0, MAX_SUBDIVISION_STEPS, `the steps of ${what}`)))
    refuse(`the steps of ${what}`, "a whole number", steps);
  return { ...subdivision };
}

function floats(values: ArrayLike<number>, length: number, what: string): Float32Array {
  if (!isArrayLike(values) || values.length !== length)
    throw new RigError(`${what} must be ${count(length, "number")}`);
  for (let i = 0; i < length; i++) {
    if (typeof values[i] !== "number" || !Number.isFinite(Math.fround(values[i])))
      refuse(what, "finite numbers", values[i]);
  }
  return values instanceof Float32Array ? values : Float32Array.from(values);
}

function places(values: ArrayLike<number>, size: number, what: string): Uint32Array {
  if (!isArrayLike(values)) refuse(what, "in a list", values);
  for (let i = 0; i < values.length; i++) checkIndex(values[i], size, what);
  return values instanceof Uint32Array ? values : Uint32Array.from(values);
}
