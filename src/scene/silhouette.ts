import type { Primitive } from "../description/mesh-description.js";
import { areaVector, weld } from "../formats/geometry.js";
import type { Vec3 } from "../math/vector.js";

/**
 * Finds the edges that bound a mesh's picture, which are far fewer than its triangles.
 *
 * Turn every triangle to face the viewer, and add up their directed edges: those between two that face the same way
 * cancel. The rest form closed loops, and filling them by the nonzero rule covers exactly what the triangles do.
 */
export class Silhouette {
  private readonly edges: [from: number, to: number][] = [];
  /** Three for each triangle: an edge's index plus 1, negative where the triangle runs against it. */
  private readonly sides: number[] = [];
  private readonly corners: number[] = [];
  private readonly rest: { positions: Float32Array; normals: Float64Array };

  constructor({ positions, indices }: Primitive) {
    const welded = weld(positions);
    const edgeAt = new Map<number, number>();
    for (let i = 0; i < (indices ?? welded).length; i += 3) {
      const corners = [i, i + 1, i + 2].map((corner) => welded[indices?.[corner] ?? corner]);
      const [a, b, c] = corners;
      if (a === b || b === c || c === a) continue;
      this.corners.push(a, b, c);
      corners.forEach((from, side) => {
        const to = corners[(side + 1) % 3];
        const [low, high] = from < to ? [from, to] : [to, from];
        const key = low * welded.length + high;
        if (!edgeAt.has(key)) edgeAt.set(key, this.edges.push([low, high]));
        this.sides.push(from < to ? edgeAt.get(key)! : -edgeAt.get(key)!);
      });
    }
    this.rest = { positions, normals: this.normalsAt(positions) };
  }

  private normalsAt(positions: Float32Array): Float64Array {
    const { corners } = this;
    const normals = new Float64Array(corners.length);
    for (let i = 0; i < corners.length; i += 3)
      normals.set(areaVector(positions, corners[i], corners[i + 1], corners[i + 2]), i);
    return normals;
  }

  /** `toward` points at the viewer, in the mesh's frame. Each loop lists vertices. */
  loops([x, y, z]: Vec3, positions = this.rest.positions): number[][] {
    const { rest, sides, edges } = this;
    const normals = positions === rest.positions ? rest.normals : this.normalsAt(positions);
    const sums = new Int32Array(edges.length);
    for (let i = 0; i < sides.length; i += 3) {
      const facing = normals[i] * x + normals[i + 1] * y + normals[i + 2] * z < 0 ? -1 : 1;
      for (let side = i; side < i + 3; side++) sums[Math.abs(sides[side]) - 1] += sides[side] < 0 ? -facing : facing;
    }
    const onward = new Map<number, number[]>();
    sums.forEach((sum, edge) => {
      if (sum === 0) return;
      const [from, to] = sum > 0 ? edges[edge] : edges[edge].toReversed();
      if (!onward.has(from)) onward.set(from, []);
      for (let copy = 0; copy < Math.abs(sum); copy++) onward.get(from)!.push(to);
    });
    const loops = [];
    for (const [start, ways] of onward) {
      while (ways.length > 0) {
        const loop = [start];
        for (let point = ways.pop()!; point !== start; point = onward.get(point)!.pop()!) loop.push(point);
        loops.push(loop);
      }
    }
    return loops;
  }
}
