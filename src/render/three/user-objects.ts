import { Box3, Group, type Intersection, type Mesh, type Object3D, type Raycaster } from "three";
import type { Vec3 } from "../../math/vector.js";

/**
 * The user's own three.js objects in a view. They are only read, apart from the world matrices and bounds that three.js
 * caches whenever it draws.
 */
export class UserObjects {
  readonly root = new Group();

  constructor(readonly objects: readonly Object3D[]) {
    // `add` would take each object away from its parent. Listed like this, it is drawn here and stays where it was.
    this.root.children = [...objects];
  }

  /** Includes each object's ancestors, which are outside our scene and so are not updated when that is drawn. */
  updateMatrices(): void {
    for (const object of this.objects) object.updateWorldMatrix(true, true);
  }

  /** The corners of every visible part's bounding box, in the view's world. */
  boundingPoints(): Vec3[] {
    return this.visibleParts().flatMap((part) => {
      // An instanced or skinned mesh has a box of its own, since its geometry's does not say where it is.
      const bounded = "boundingBox" in part ? (part as unknown as Mesh["geometry"]) : part.geometry;
      if (!bounded.boundingBox) bounded.computeBoundingBox();
      const { min, max } = new Box3().copy(bounded.boundingBox!).applyMatrix4(part.matrixWorld);
      // The box of an empty geometry is infinite.
      if (!Number.isFinite(min.distanceTo(max))) return [];
      return [min.x, max.x].flatMap((x) => [min.y, max.y].flatMap((y) => [min.z, max.z].map((z): Vec3 => [x, y, z])));
    });
  }

  /** How far along a ray the first opaque mesh is, or Infinity. A click does not reach a rig behind that. */
  distanceToOpaque(raycaster: Raycaster): number {
    const opaque = this.visibleParts().filter(
      ({ isMesh, material }) => isMesh && [material].flat().every((own) => own.visible && !own.transparent),
    );
    const hits: Intersection[] = raycaster.intersectObjects(opaque, false);
    return hits[0]?.distance ?? Infinity;
  }

  /** Meshes, lines, points and sprites: everything that has a geometry. */
  private visibleParts(): Mesh[] {
    const parts: Mesh[] = [];
    this.root.traverseVisible((object) => "geometry" in object && parts.push(object as Mesh));
    return parts;
  }
}
