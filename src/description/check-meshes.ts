import { checkChoice, checkFields, checkList, isArrayLike, refuse } from "./check-values.js";
import type { RigDescription } from "./description.js";
import { count, RigError } from "./errors.js";
import { CORNERS, type Mesh, type Primitive } from "./mesh-description.js";
import type { Model } from "./model.js";

type AnyPrimitive = Primitive<ArrayLike<number>, ArrayLike<number>>;
export type MeshLists = Pick<Model, "meshes" | "materials" | "textures" | "skins">;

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
export const MODES = ["triangles", "lines", "points"] as const;

/** A mesh that is `checked` already is kept as it is, so that what was built from it stays good. */
export function checkMeshes(description: RigDescription, checked: ReadonlySet<unknown>): MeshLists {
  const textures = [...checkList(description.textures ?? [], "textures")];
  const materials = [...checkList(description.materials ?? [], "materials")];
  const meshes = checkList(description.meshes ?? [], "meshes").map((mesh, i) =>
    checked.has(mesh) ? (mesh as Mesh) : checkMesh(mesh, `mesh ${i}`, materials.length),
  );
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

export function checkIndex(value: unknown, size: number, what: string): number {
  const isInside = Number.isInteger(value) && (value as number) >= 0 && (value as number) < size;
  return isInside ? (value as number) : refuse(what, `a place in a list of ${size}`, value);
}

export function checkNamed<T extends { name?: string }>(value: T, fields: string[], what: string): T {
  const { name = "" } = checkFields(value, ["name", ...fields], what);
  return typeof name === "string" ? value : refuse(`the name of ${what}`, "a string", name);
}

function checkMesh(mesh: Mesh<ArrayLike<number>, ArrayLike<number>>, what: string, materialCount: number): Mesh {
  return {
    ...checkNamed(mesh, ["primitives"], what),
    primitives: checkList(mesh.primitives, `the primitives of ${what}`).map((primitive, i) =>
      checkPrimitive(primitive, `primitive ${i} of ${what}`, materialCount),
    ),
  };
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
    subdivision: primitive.subdivision ?? undefined,
    material: material === undefined ? undefined : checkIndex(material, materialCount, `the material of ${what}`),
  };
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
