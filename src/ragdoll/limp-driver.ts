import type { Model, PoseModel } from "../description/model.js";
import { pathTo } from "../description/queries.js";
import { blend } from "../math/blend.js";
import { inverse, product } from "../math/quaternion.js";
import { combine } from "../math/steps.js";
import { IDENTITY, matrixOf, untransformPoint, type Placement } from "../math/transform.js";
import { NO_DRIVE, type Driver, type Underlying } from "../runtime/driver.js";
import { drivesFor } from "../runtime/edited-pose.js";
import type { Limp } from "./fall.js";

export interface Limpness {
  readonly limp: Limp;
  /** 1 while it is limp, and down to 0 as it recovers. */
  readonly weight: number;
}

export function limpDriver(read: () => Limpness | null): Driver {
  const driver: Driver = { drive: (under) => drive(read(), under), copy: () => driver };
  return driver;
}

/** A fall that began before an edit of the tree holds those nodes that are left, until the ragdoll starts it again. */
function limpFor(model: Model, limp: Limp): Limp {
  if (model === limp.model) return limp;
  const tops = { nodes: limp.tops, controls: NO_DRIVE.controls };
  const [own, top] = drivesFor(model, { model: limp.model, drives: [limp, tops] });
  return { ...own, model, tops: top.nodes as Limp["tops"] };
}

function drive(limpness: Limpness | null, under: Underlying): PoseModel {
  if (!limpness) return NO_DRIVE;
  const [limp, { weight }] = [limpFor(under.model, limpness.limp), limpness];
  const nodes = new Map(limp.nodes);
  for (const [node, { position, rotation }] of limp.tops) {
    // What lies above may still be animated, and must not carry the body off.
    const above = pathTo(under.model, node)
      .slice(0, -1)
      .reduce<Placement>((world, own) => combine(world, under.local(own).placement), IDENTITY);
    nodes.set(node, {
      ...nodes.get(node),
      position: untransformPoint(matrixOf(above), position) ?? position,
      rotation: product(inverse(above.rotation), rotation),
    });
  }
  if (weight === 1) return { nodes, controls: limp.controls };
  return {
    nodes: new Map([...nodes].map(([node, parts]) => [node, blend(under.local(node).placement, parts, weight)])),
    controls: new Map(
      [...limp.controls].map(([control, value]) => [control, under.control(control) * (1 - weight) + value * weight]),
    ),
  };
}
