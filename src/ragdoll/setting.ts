import type { Model } from "../description/model.js";
import { metresIn } from "../description/units.js";
import { boxOf, distance, dot, lerp, scaled } from "../math/vector.js";
import { groundLevel, viewPlane } from "../math/view.js";
import { extremesOf, type Shape } from "./shapes.js";
import type { Setting } from "./simulation.js";

export interface Surroundings {
  /** Its height along the up axis, or null for none. Default: 0, or just under a rig that hangs below that. */
  readonly ground?: number | null;
  /**
   * In the rig's lengths a second squared. Default: 9.81 m/s², taking a rig of unknown or unlikely size to be a
   * person's.
   */
  readonly gravity?: number;
  /** The fixed time step. Default 1/240 s. */
  readonly step?: number;
}

/** The diagonal of the box round a person, in metres. */
const PERSON = 2;

export function settingFor({ unit, up: upAxis }: Model, shapes: readonly Shape[], given: Surroundings): Setting {
  const box = boxOf(shapes.flatMap(extremesOf));
  const size = distance(...box) || 1;
  const { up } = viewPlane("front", upAxis);
  const stated = metresIn(unit) ?? NaN;
  const metres = size * stated > 0.02 && size * stated < 50 ? stated : PERSON / size;
  const { ground = groundLevel(dot(box[0], up), size), gravity = 9.81 / metres, step = 1 / 240 } = given;
  return { origin: lerp(...box, 0.5), scale: PERSON / size, gravity: scaled(up, -gravity), up, ground, step };
}
