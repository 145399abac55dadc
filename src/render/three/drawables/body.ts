import { Color, Matrix4, Mesh, MeshStandardMaterial, Vector3 } from "three";
import type { Mounts } from "../../../body/coverage.js";
import { fleshOf } from "../../../body/solid/partial-body.js";
import type { Body3d } from "../../../body/solid/thick-bones-3d.js";
import { BODY_COLOR, linear } from "../../../description/mesh-description.js";
import { castRay } from "../../../math/ray.js";
import { castingShadow, disposeMesh, geometryOf, uploadVertices, type Drawable } from "./drawable.js";

/** The solid body of some pieces of a rig. When it moves, only the rewritten vertices are sent to the GPU. */
export function bodyDrawable(body: Body3d, mounts: Mounts): Drawable {
  let [whole] = body.buffers().primitives;
  let shown = fleshOf(body, mounts);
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
      if (now === whole) {
        uploadVertices(object.geometry, body.changedSince(revision));
      } else {
        // The body has new arrays, because its number of vertices has changed.
        object.geometry.dispose();
        [whole, shown] = [now, fleshOf(body, mounts)];
        object.geometry = geometryOf(shown, true);
      }
      revision = body.revision$.value;
      return true;
    },
    pick({ ray }) {
      const { origin, direction } = ray.clone().applyMatrix4(new Matrix4().copy(object.matrixWorld).invert());
      const seen = castRay(
        { origin: origin.toArray(), direction: direction.toArray() },
        shown.positions,
        shown.indices,
      );
      // The body names the bone. Its ray starts just short of the surface, past any flesh that is not shown.
      const hit =
        seen && body.pick(origin.addScaledVector(direction, 0.9999 * seen.distance).toArray(), direction.toArray());
      if (!hit) return null;
      const { node, joint } = body.rig.bone(hit.bone);
      const point = new Vector3(...hit.point).applyMatrix4(object.matrixWorld);
      return { node, joint, point: point.toArray(), distance: point.distanceTo(ray.origin), isOnTop: false };
    },
    dispose: () => disposeMesh(object),
  };
}
