import { checkSurfaces } from "../description/check-surfaces.js";
import { checkBoolean, checkChoice, checkFields } from "../description/check-values.js";
import { RigError, show } from "../description/errors.js";
import type { Model } from "../description/model.js";
import { perModel } from "../rig/per-model.js";
import type { Rig } from "../rig/rig.js";
import { Lifetime } from "../stream/lifetime.js";
import { liveOrAside } from "../stream/what-if.js";
import { Deformer } from "./deformer.js";
import { LiveMesh, MeshSource } from "./live-mesh.js";
import { SKINNING_METHODS, type SkinningMethod } from "./skinning.js";

export interface PosedMeshOptions {
  /** Default `linear`, as glTF specifies. Dual quaternions keep a limb's volume where it twists. */
  readonly skinning?: SkinningMethod;
  /** False leaves them out, which is faster. Default true. */
  readonly normals?: boolean;
}

/** The stream of a node's mesh in the world, after its morph targets, its skin and its subdivision. */
export function posedMesh(rig: Rig, node: string, options: PosedMeshOptions = {}): LiveMesh {
  const { member, mesh } = rig.node(node);
  const { skinning = "linear", normals = true } = checkFields(options, ["skinning", "normals"], "the mesh's options");
  if (!mesh) throw new RigError(`node ${show(node)} has no mesh`, { file: rig.name });
  checkSurfaces(rig.core.model);
  const method = checkChoice(skinning, SKINNING_METHODS, "skinning");
  checkBoolean(normals, "normals");
  const source = liveOrAside((isAside) => {
    const deformer = perModel(member, () => new Deformer(member.pose, member.index, method, normals));
    return new MeshSource(() => Object.assign(deformer(), { pose: member.pose }), isAside);
  });
  return new LiveMesh(new Lifetime(member), [rig.core.changes$], source);
}

/** Whether a node's mesh is more than its own vertices, moved by its matrix. */
export function deforms({ nodes, meshes }: Model, node: number): boolean {
  const { mesh, skin } = nodes[node];
  return (
    mesh !== null &&
    (skin !== null || meshes[mesh].primitives.some(({ targets, subdivision }) => targets?.length || subdivision))
  );
}
