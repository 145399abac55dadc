import type { Body } from "../../../body/thick-bones.js";
import type { Vec2, Vec3 } from "../../../math/vector.js";
import type { AnyStream } from "../../../stream/stream.js";
import { round } from "../../dom/elements.js";
import type { Camera } from "../camera.js";

/** What the layers of one figure share. */
export interface Scene {
  readonly svg: SVGSVGElement;
  readonly body: Body;
  readonly camera: Camera;
  /** From the world to pixels. */
  readonly place: (point: Vec3) => Vec2;
}

/** A layer appends its elements once, and `draw` moves them. It lasts until the rig's tree is edited. */
export interface Layer {
  /** What it shows beyond the rig's nodes and bones. */
  readonly sources?: readonly AnyStream[];
  draw(): void;
}

export const INK = "#2f4a80";
export const ACCENT = "#e8590c";

/** The CSS colour for red, green and blue from 0 to 1. */
export function rgb(color: readonly number[]): string {
  const channels = color.slice(0, 3).map((channel) => Math.round(255 * channel));
  return `rgb(${channels.join(",")})`;
}

export function pathThrough(pixels: readonly Vec2[]): string {
  return `M${pixels.map(([x, y]) => `${round(x)},${round(y)}`).join("L")}`;
}

/** A closed path through points of the view's plane. */
export function polygonPath(camera: Camera, points: readonly Vec2[]): string {
  return `${pathThrough(points.map((point) => camera.toPixels(point)))}Z`;
}
