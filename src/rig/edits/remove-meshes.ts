// What removing nodes means for meshes, skins, materials and textures.

import type { NodeDescription, RigDescription } from "../../description/description.js";
import { RigError, show } from "../../description/errors.js";
import type { Mesh, Primitive, Skin } from "../../description/mesh-description.js";
import type { Model } from "../../description/model.js";
import { pathTo } from "../../description/queries.js";

/** `rig` is `model` without the nodes in `removed`. It returns it without all that only those nodes showed. */
export function withoutMeshesOf(
  removed: readonly NodeDescription[],
  rig: RigDescription,
  model: Model,
): RigDescription {
  if (model.meshes.length + model.skins.length === 0) return rig;
  const rebound = withSkinsRebound(rig.nodes!, new Set(removed.map(({ name }) => name)), model);
  const materialsOf = (meshes: readonly Mesh[]): (number | undefined)[] =>
    meshes.flatMap(({ primitives }) => primitives.map(({ material }) => material));
  const skins = withoutUnused(
    rebound.skins,
    [model.nodes, rebound.nodes].map((nodes) => nodes.map(({ skin }) => skin)),
  );
  const meshes = withoutUnused(
    rebound.meshes,
    [model.nodes, rebound.nodes].map((nodes) => nodes.map(({ mesh }) => mesh)),
  );
  const materials = withoutUnused(model.materials, [model.meshes, meshes.kept].map(materialsOf));
  const textures = withoutUnused(
    model.textures,
    [model.materials, materials.kept].map((own) => own.map(({ texture }) => texture)),
  );
  return {
    ...rig,
    nodes: rebound.nodes.map((node) => ({ ...node, mesh: meshes.placeOf(node.mesh), skin: skins.placeOf(node.skin) })),
    skins: skins.kept,
    meshes: meshes.kept.map((mesh) => withMaterials(mesh, materials.placeOf)),
    materials: materials.kept.map((own) =>
      textures.placeOf(own.texture) === own.texture ? own : { ...own, texture: textures.placeOf(own.texture) },
    ),
    textures: textures.kept,
  };
}

type Renumber = (place: number | undefined) => number | undefined;

/** The mesh itself where no material's place changes, so that what was built from it stays good. */
export function withMaterials(mesh: Mesh, placeOf: Renumber): Mesh {
  if (mesh.primitives.every(({ material }) => placeOf(material) === material)) return mesh;
  return { ...mesh, primitives: mesh.primitives.map((own) => ({ ...own, material: placeOf(own.material) })) };
}

/** Drops the items that were used and no longer are. `uses` lists the places that are referred to, before and after. */
function withoutUnused<T>(
  items: readonly T[],
  uses: (number | null | undefined)[][],
): { kept: T[]; placeOf: Renumber } {
  const [before, after] = uses.map((places) => new Set(places));
  const kept: T[] = [];
  const places = items.map((item, place) => (before.has(place) && !after.has(place) ? undefined : kept.push(item) - 1));
  return { kept, placeOf: (place) => (place === undefined ? undefined : places[place]) };
}

/** A vertex that hung from a removed joint passes to the nearest joint above it. A mesh so changed is a new one. */
function withSkinsRebound(
  nodes: readonly NodeDescription[],
  gone: ReadonlySet<string>,
  model: Model,
): { nodes: NodeDescription[]; meshes: Mesh[]; skins: Skin[] } {
  const meshes = [...model.meshes];
  const skins = model.skins.map((skin) => withoutJoints(skin, gone));
  const rebind = (node: NodeDescription): NodeDescription => {
    const { name, mesh, skin } = node;
    if (mesh === undefined || skin === undefined || skins[skin] === model.skins[skin]) return node;
    const places = new Map(skins[skin].joints.map((joint, place) => [joint, place]));
    const heirs = model.skins[skin].joints.map((joint) => {
      const heir = pathTo(model, model.nodeIndex.get(joint)!).findLast((own) => places.has(model.nodes[own].name));
      return (): number => {
        if (heir !== undefined) return places.get(model.nodes[heir].name)!;
        throw new RigError(
          `the skin of ${show(name)} hangs from ${show(joint)}, and from no joint above it; remove ${show(name)} first`,
        );
      };
    });
    const primitives = meshes[mesh].primitives.map((primitive) =>
      withJointsMoved(primitive, (joint) => heirs[joint]()),
    );
    return { ...node, mesh: meshes.push({ ...meshes[mesh], primitives }) - 1 };
  };
  return { nodes: nodes.map(rebind), meshes, skins };
}

function withoutJoints(skin: Skin, gone: ReadonlySet<string>): Skin {
  const { joints, inverseBindMatrices } = skin;
  if (!joints.some((joint) => gone.has(joint))) return skin;
  return {
    ...skin,
    joints: joints.filter((joint) => !gone.has(joint)),
    inverseBindMatrices: inverseBindMatrices.filter((_, i) => !gone.has(joints[i >> 4])),
  };
}

/** Weights that come to name the same joint are added up, since glTF allows a vertex each joint only once. */
function withJointsMoved(primitive: Primitive, placeOf: (joint: number) => number): Primitive {
  const { positions, joints: oldJoints, weights: oldWeights } = primitive;
  if (!oldJoints || !oldWeights) return primitive;
  const width = oldJoints.length / (positions.length / 3);
  const [joints, weights] = [new Uint32Array(oldJoints.length), new Float32Array(oldJoints.length)];
  oldWeights.forEach((weight, i) => {
    if (weight === 0) return;
    const joint = placeOf(oldJoints[i]);
    let slot = i - (i % width);
    while (weights[slot] !== 0 && joints[slot] !== joint) slot++;
    joints[slot] = joint;
    weights[slot] += weight;
  });
  return { ...primitive, joints, weights };
}
