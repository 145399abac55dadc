import type { Limb } from "../../anatomy/limbs.js";
import { rotate, turnFromTo } from "../../math/quaternion.js";
import { cross, dot, magnitude, perpendicular, scaled, withLength, type Vec3 } from "../../math/vector.js";
import type { ViewPlane } from "../../math/view.js";

/** Which way each bone and each branch faces at rest. */
export interface RestFrames {
  readonly fronts: ReadonlyMap<Limb, Vec3>;
  /** The plane in which the bones at a joint are sorted, by the list of limbs that start there. */
  readonly planes: ReadonlyMap<readonly Limb[], ViewPlane>;
}

/** A skeleton starts facing `toward`. That is carried along each chain, and at a branch turns to the branch's plane. */
export function restFrames(limbs: readonly Limb[], toward: Vec3): RestFrames {
  const fronts = new Map<Limb, Vec3>();
  const planes = new Map<readonly Limb[], ViewPlane>();
  for (const limb of limbs) {
    const { parent, siblings, rest } = limb;
    const incoming = parent ? fronts.get(parent)! : toward;
    if (!planes.has(siblings)) {
      const directions = [...(parent ? [parent] : []), ...siblings].map((spoke) => spoke.rest.direction);
      const normal = siblings.length > 1 ? flattest(directions, incoming) : incoming;
      const right = perpendicular(normal, [1, 0, 0]);
      planes.set(siblings, { right, up: cross(normal, right), toward: normal });
    }
    const front =
      parent && siblings.length === 1
        ? rotate(turnFromTo(parent.rest.direction, rest.direction, incoming), incoming)
        : planes.get(siblings)!.toward;
    fronts.set(limb, perpendicular(rest.direction, front));
  }
  return { fronts, planes };
}

/** The normal of a plane that the directions lie close to. `preferred` stays unless another is clearly better. */
function flattest(directions: readonly Vec3[], preferred: Vec3): Vec3 {
  const tilt = (normal: Vec3): number => directions.reduce((sum, direction) => sum + dot(direction, normal) ** 4, 0);
  const some = directions.slice(0, 8);
  const normals = some
    .flatMap((a, i) => some.slice(0, i).map((b) => cross(a, b)))
    .filter((normal) => magnitude(normal) > 0.05);
  const candidates = [perpendicular(directions[0], preferred), ...normals.map((normal) => withLength(normal, 1))];
  const best = candidates.reduce((a, b) => (tilt(b) < tilt(a) ? b : a));
  if (tilt(preferred) < tilt(best) + 0.05) return preferred;
  return dot(best, preferred) < 0 ? scaled(best, -1) : best;
}
