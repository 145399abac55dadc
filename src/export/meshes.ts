// The meshes that go into a GLB or an OBJ.

import { AROUND } from "../body/solid/rings.js";
import { Body3d, thickBones3d } from "../body/solid/thick-bones-3d.js";
import type { Topology } from "../body/solid/topology.js";
import type { Body } from "../body/thick-bones.js";
import { RigError } from "../description/errors.js";
import type { Model } from "../description/model.js";
import type { NamedSurface, SkinnedBody } from "../formats/writing.js";
import { IDENTITY, invert, isMirror, matrixOf } from "../math/transform.js";
import type { Rig } from "../rig/rig.js";
import { initialEdits } from "../runtime/node-edits.js";
import { Pose } from "../runtime/pose.js";
import { posedMesh, showsMeshes } from "../skin/posed-mesh.js";
import { withoutSubdivision } from "../skin/subdivided.js";

/** The rig's own meshes in the world or, where it has none or a body is given, its solid body. */
export function posedSurfaces(rig: Rig, body?: Body | Body3d): NamedSurface[] {
  if (body || !showsMeshes(rig.core.model))
    return [{ name: "body", mesh: solidOf(body ?? thickBones3d(rig)).value, isMirrored: false }];
  return rig.nodes
    .filter(({ mesh }) => mesh)
    .map(({ name, skin, value }) => ({
      name,
      mesh: posedMesh(rig, name).buffers(),
      isMirrored: !skin && isMirror(value.matrix),
    }));
}

export function withPlainMeshes(model: Model, leaveOut: boolean): Model {
  if (leaveOut) return { ...model, skins: [], nodes: model.nodes.map((node) => ({ ...node, mesh: null, skin: null })) };
  return {
    ...model,
    meshes: model.meshes.map((mesh) => ({ ...mesh, primitives: mesh.primitives.map(withoutSubdivision) })),
  };
}

/** Bound in the rest pose, at the lengths that the bones have been given. */
export function bodyAsSkin(given: Body | Body3d): SkinnedBody {
  const { model, pose } = given.rig.core;
  const bound = new Pose(model);
  for (const [node, { rest, boneLength, vectorLengths }] of pose.edits)
    bound.setEdits(node, { ...initialEdits(model.nodes[node]), rest, boneLength, vectorLengths });
  const solid = solidOf(given).solidIn(bound);
  solid.update();
  const { nodes, weights } = carriersOf(solid.topology);
  const places = new Map([...new Set(nodes)].sort((a, b) => a - b).map((node, place) => [node, place]));
  return {
    primitive: { ...solid.mesh.primitives[0], joints: nodes.map((node) => places.get(node)!), weights },
    joints: [...places.keys()],
    inverseBindMatrices: Float32Array.from(
      [...places.keys()].flatMap((node) => invert(bound.world(node).matrix) ?? matrixOf(IDENTITY)),
    ),
  };
}

function solidOf(body: Body | Body3d): Body3d {
  const { bones, joints, view, mitre } = body instanceof Body3d ? {} : body.describe();
  const solid = body instanceof Body3d ? body : thickBones3d(body.rig, { bones, joints, view, mitre });
  if (solid.limbs.length === 0)
    throw new RigError("there is no bone with a length, so no body to write", { file: body.rig.name });
  return solid;
}

/** Four nodes and weights a vertex. A ring takes after the joints beside it as much as its position does. */
function carriersOf({ tubes, joints, vertexCount }: Topology): { nodes: Uint32Array; weights: Float32Array } {
  const nodes = new Uint32Array(4 * vertexCount).fill(tubes[0].frame.bone.node);
  const weights = new Float32Array(4 * vertexCount);
  const put = (vertex: number, shares: [node: number, weight: number][]): void =>
    shares.forEach(([node, weight], i) => ([nodes[4 * vertex + i], weights[4 * vertex + i]] = [node, weight]));
  const carriersAt = new Map<object, readonly number[]>(joints.map((joint) => [joint, joint.carriers]));
  for (const { start, count, carriers } of joints)
    for (let i = 0; i < count; i++)
      put(
        start + i,
        carriers.map((node) => [node, 1 / carriers.length]),
      );
  for (const { start, count, rings, head, tail, frame, weights: shares } of tubes) {
    for (let i = 0; i < count; i++) {
      const others = [head, tail].flatMap((end, which) => {
        const carriers = end && i < rings * AROUND ? carriersAt.get(end.joint)! : [];
        return carriers
          .filter((node) => node !== frame.bone.node)
          .map((node): [number, number] => [node, shares[5 * i + which] / carriers.length]);
      });
      put(start + i, [[frame.bone.node, others.reduce((rest, [, weight]) => rest - weight, 1)], ...others]);
    }
  }
  return { nodes, weights };
}
