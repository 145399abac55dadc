import { CORNERS, linear, type Color, type Material, type Primitive } from "../../description/mesh-description.js";
import { areaVector } from "../../formats/geometry.js";
import type { Mat4 } from "../../math/transform.js";
import { add, DEGREE, dot, scaled, subtract, vertexAt, withLength, type Vec3 } from "../../math/vector.js";
import { viewPlane, type Axis } from "../../math/view.js";
import { FIELD_OF_VIEW, gridLines, lightDirection, type Framing } from "../../scene/framing.js";
import type { Sampler } from "./bitmap.js";
import type { Canvas, Shader, Spot } from "./canvas.js";

/** A primitive in the world, with its look. */
export interface Surface {
  readonly primitive: Primitive;
  readonly color: Color;
  readonly alphaMode?: Material["alphaMode"];
  readonly texture?: { readonly sample: Sampler; readonly matrix: Mat4 };
}

const SHADOW: Shader = (_, __, ___, out) => out.set([0.57, 0.6, 0.66, 1]);

/** Draws on a canvas as one camera sees it. Both sides of a triangle show. */
export class Shading {
  private readonly eye: Vec3;
  private readonly light: Vec3;
  private readonly up: Vec3;

  /** `pixel` is the canvas's samples to one pixel of the picture. */
  constructor(
    private readonly canvas: Canvas,
    private readonly pixel: number,
    private readonly framing: Framing,
    private readonly upAxis: Axis,
  ) {
    this.eye = add(framing.centre, scaled(framing.plane.toward, framing.distance));
    this.light = lightDirection(framing.plane, upAxis);
    this.up = viewPlane("front", upAxis).up;
  }

  /** The shadows that the surfaces throw on it, and the grid. */
  ground(surfaces: readonly Surface[], level: number): void {
    const { canvas, light, up } = this;
    const fallen = (point: Vec3): Spot =>
      this.spotOf(subtract(point, scaled(light, (dot(point, up) - level) / dot(light, up))));
    for (const { primitive, alphaMode } of surfaces) {
      if (alphaMode === "blend" || (primitive.mode ?? "triangles") !== "triangles") continue;
      for (const corners of elementsOf(primitive))
        canvas.triangle(
          ...(corners.map((corner) => fallen(vertexAt(primitive.positions, corner))) as [Spot, Spot, Spot]),
          SHADOW,
        );
    }
    canvas.forgetDepths();
    for (const { ends, strength } of gridLines(this.framing.centre, this.upAxis, level, this.framing.size))
      canvas.line(this.spotOf(ends[0]), this.spotOf(ends[1]), this.pixel, (_, __, ___, out) =>
        out.set([0.2, 0.22, 0.26, 0.5 * strength]),
      );
    canvas.forgetDepths();
  }

  surface(surface: Surface): void {
    const { positions, mode = "triangles" } = surface.primitive;
    const spots = Array.from({ length: positions.length / 3 }, (_, vertex) => this.spotOf(vertexAt(positions, vertex)));
    for (const corners of elementsOf(surface.primitive)) {
      const [a, b = a, c = b] = corners;
      const shader = shaderOf(
        surface,
        [a, b, c],
        mode === "triangles" ? this.brightness(surface.primitive, corners) : [0.6, 0.6, 0.6],
      );
      if (mode === "triangles") this.canvas.triangle(spots[a], spots[b], spots[c], shader);
      else this.canvas.line(spots[a], spots[b], this.pixel * (mode === "lines" ? 1 : 3), shader);
    }
  }

  private brightness({ positions, normals }: Primitive, [a, b, c]: readonly number[]): number[] {
    const face = withLength(areaVector(positions, a, b, c), 1);
    return [a, b, c].map((corner) => {
      const own = normals ? vertexAt(normals, corner) : face;
      const isSeenFromBehind = dot(face, subtract(this.eye, vertexAt(positions, a))) * dot(face, own) < 0;
      const normal = isSeenFromBehind ? scaled(own, -1) : own;
      return (
        0.26 +
        0.1 * dot(normal, this.up) +
        0.55 * Math.max(0, dot(normal, this.light)) +
        0.2 * Math.max(0, dot(normal, this.framing.plane.toward))
      );
    });
  }

  private spotOf(point: Vec3): Spot {
    const { right, up, toward } = this.framing.plane;
    const offset = subtract(point, this.eye);
    const nearness = -1 / dot(offset, toward);
    const scale = (nearness * this.canvas.height) / 2 / Math.tan((FIELD_OF_VIEW / 2) * DEGREE);
    return [
      this.canvas.width / 2 + scale * dot(offset, right),
      this.canvas.height / 2 - scale * dot(offset, up),
      nearness,
    ];
  }
}

function* elementsOf({ positions, indices, mode = "triangles" }: Primitive): Generator<number[]> {
  for (let i = 0; i < (indices?.length ?? positions.length / 3); i += CORNERS[mode])
    yield [i, i + 1, i + 2].slice(0, CORNERS[mode]).map((corner) => indices?.[corner] ?? corner);
}

function shaderOf(
  { primitive: { colors, uvs }, color, alphaMode, texture }: Surface,
  [i, j, k]: number[],
  brightness: number[],
): Shader {
  const base = linear(color);
  return (a, b, c, out) => {
    const mixed = (values: Float32Array, width: number, part: number): number =>
      a * values[width * i + part] + b * values[width * j + part] + c * values[width * k + part];
    const light = a * brightness[0] + b * brightness[1] + c * brightness[2];
    for (let part = 0; part < 4; part++)
      out[part] = base[part] * (colors ? mixed(colors, 4, part) : 1) * (part < 3 ? light : 1);
    if (texture && uvs) {
      const [u, v, m] = [mixed(uvs, 2, 0), mixed(uvs, 2, 1), texture.matrix];
      texture.sample(m[0] * u + m[4] * v + m[12], m[1] * u + m[5] * v + m[13], out);
    }
    if (alphaMode !== "blend") out[3] = alphaMode === "mask" && out[3] < 0.5 ? 0 : 1;
  };
}
