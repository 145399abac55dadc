import { Color, Matrix4, Mesh, MeshStandardMaterial, Vector3 } from "three";
import type { Body3d } from "../../../body/solid/thick-bones-3d.js";
import { BODY_COLOR, linear } from "../../../description/mesh-description.js";
import { castingShadow, disposeMesh, geometryOf, uploadVertices, type Drawable } from "./drawable.js";

/** A solid body. When it moves, only the runs of vertices that it has rewritten are sent to the GPU. */
export function bodyDrawable(body: Body3d): Drawable {
  let [shown] = body.buffers().primitives;
  let revision = body.revision$.value;
  const [red, green, blue] = linear(BODY_COLOR);
  const material = new MeshStandardMaterial({ color: new Color(red, green, blue), roughness: 0.65 });
  const object = castingShadow(new Mesh(geometryOf(shown, true), material));
  return {
    object,
    sources: [body.revision$],
    update() {
      if (body.revision$.value === revision) return false;
      const [now] = body.buffers().primitives;
      if (now === shown) {
        uploadVertices(object.geometry, body.changedSince(revision));
      } else {
        // The body has new arrays, because its number of vertices has changed.
        object.geometry.dispose();
        object.geometry = geometryOf((shown = now), true);
      }
      revision = body.revision$.value;
      return true;
    },
    pick({ ray }) {
      const { origin, direction } = ray.clone().applyMatrix4(new Matrix4().copy(object.matrixWorld).invert());
      const hit = body.pick(origin.toArray(), direction.toArray());
      if (!hit) return null;
      const { node, joint } = body.rig.bone(hit.bone);
      const point = new Vector3(...hit.point).applyMatrix4(object.matrixWorld);
      return { node, joint, point: point.toArray(), distance: point.distanceTo(ray.origin), isOnTop: false };
    },
    dispose: () => disposeMesh(object),
  };
}
