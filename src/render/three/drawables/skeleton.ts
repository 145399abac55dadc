import { Mesh, MeshStandardMaterial } from "three";
import type { Mounts } from "../../../body/coverage.js";
import type { Rig } from "../../../rig/rig.js";
import { boneOfCorner, skeletonMesh } from "../../../scene/skeleton-mesh.js";
import { geometryOf, castingShadow, disposeMesh, uploadVertices, type Drawable } from "./drawable.js";

/** Bones and points. They lie inside the body or the skin, so they are drawn over everything else. */
export function skeletonDrawable(rig: Rig, size: number, mounts: Mounts): Drawable {
  const shown = skeletonMesh(rig.core.pose, size, mounts);
  const object = castingShadow(
    new Mesh(
      geometryOf(shown, true),
      new MeshStandardMaterial({ vertexColors: true, flatShading: true, transparent: true, roughness: 0.7 }),
    ),
  );
  object.renderOrder = 1;
  object.onBeforeRender = (renderer) => renderer.clearDepth();
  return {
    object,
    update() {
      // A bone's length can change where no node moves.
      const { positions } = skeletonMesh(rig.core.pose, size, mounts);
      if (positions.every((value, i) => value === shown.positions[i])) return false;
      shown.positions.set(positions);
      uploadVertices(object.geometry);
      return true;
    },
    pick(raycaster) {
      const [hit] = raycaster.intersectObject(object);
      const bone = hit && rig.bones.at(boneOfCorner(hit.face!.a));
      if (!bone) return null;
      return { node: bone.node, joint: bone.joint, point: hit.point.toArray(), distance: hit.distance, isOnTop: true };
    },
    dispose: () => disposeMesh(object),
  };
}
