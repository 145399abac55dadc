import { Color, Mesh, MeshStandardMaterial } from "three";
import type { Body3d } from "../../../body/solid/thick-bones-3d.js";
import { BODY_COLOR, linear } from "../../../description/mesh-description.js";
import { geometryOf, castingShadow, uploadVertices, type Drawable } from "./drawable.js";

/** Only the runs of vertices that the body has rewritten go to the GPU. */
export function bodyDrawable(body: Body3d): Drawable {
  let [shown] = body.buffers().primitives;
  let revision = body.revision$.value;
  const [red, green, blue] = linear(BODY_COLOR);
  const object = castingShadow(
    new Mesh(
      geometryOf(shown, true),
      new MeshStandardMaterial({ color: new Color(red, green, blue), roughness: 0.65 }),
    ),
  );
  return {
    object,
    sources: [body.revision$],
    update() {
      if (body.revision$.value === revision) return false;
      const [now] = body.buffers().primitives;
      if (now === shown) {
        uploadVertices(object.geometry, body.changedSince(revision));
      } else {
        object.geometry.dispose();
        object.geometry = geometryOf((shown = now), true);
      }
      revision = body.revision$.value;
      return true;
    },
    pick({ ray }) {
      const hit = body.pick(ray.origin.toArray(), ray.direction.toArray());
      const bone = hit && body.rig.bone(hit.bone);
      return hit && { node: bone!.node.index, joint: bone!.joint.index, point: hit.point, distance: hit.distance };
    },
  };
}
