import { Group, Mesh, MeshBasicMaterial, SphereGeometry } from "three";
import type { Vec3 } from "../../../math/vector.js";
import { sameData } from "../../../stream/same-data.js";
import type { AnyStream } from "../../../stream/stream.js";
import type { Drawable } from "./drawable.js";

/** A dot on each of some points, over everything else. */
export function markerDrawable(
  source: AnyStream,
  pointsNow: () => readonly Vec3[],
  color: string,
  radius: number,
): Drawable {
  const object = new Group();
  const ball = new Mesh(
    new SphereGeometry(radius, 16, 10),
    new MeshBasicMaterial({ color, depthTest: false, transparent: true }),
  );
  ball.renderOrder = 3;
  let shown: readonly Vec3[] = [];
  return {
    object,
    sources: [source],
    update() {
      const points = pointsNow();
      if (sameData(points, shown)) return false;
      shown = points;
      object.clear();
      for (const point of points)
        object.add(ball.clone().translateX(point[0]).translateY(point[1]).translateZ(point[2]));
      return true;
    },
    dispose: () => [ball.geometry, ball.material].forEach((resource) => resource.dispose()),
  };
}
