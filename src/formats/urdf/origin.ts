import { applySteps } from "../../math/steps.js";
import { IDENTITY, type Placement } from "../../math/transform.js";
import { DEGREE, ZERO, type Vec3 } from "../../math/vector.js";
import { STAGES } from "../stages.js";
import type { XmlElement } from "../xml/element.js";

export function vectorOf(element: XmlElement | undefined, name: string, fallback?: Vec3): Vec3 {
  return (element?.numbers(name, 3, fallback) ?? fallback) as Vec3;
}

/** Roll, pitch and yaw turn about the parent's fixed x, y and z, in that order. */
export function originOf(element: XmlElement): Placement {
  const origin = element.child("origin");
  const [roll, pitch, yaw] = vectorOf(origin, "rpy", ZERO);
  return applySteps({ ...IDENTITY, position: vectorOf(origin, "xyz", ZERO) }, [
    { ...STAGES.zRotate, amount: yaw / DEGREE },
    { ...STAGES.yRotate, amount: pitch / DEGREE },
    { ...STAGES.xRotate, amount: roll / DEGREE },
  ]).placement;
}
