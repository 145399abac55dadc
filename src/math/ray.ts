import { withLength, type Vec3 } from "./vector.js";

export interface Ray {
  readonly origin: Vec3;
  /** A unit vector. */
  readonly direction: Vec3;
}

/** Where a ray meets a body. */
export interface Hit<Vector = Vec3> {
  readonly bone: string;
  readonly point: Vector;
  /** Out of the body, for a ray from outside. */
  readonly normal: Vector;
  readonly distance: number;
}

export interface TriangleHit {
  readonly distance: number;
  /** The place of the triangle's first corner among the indices. */
  readonly corner: number;
  /** The way the triangle faces. */
  readonly normal: Vec3;
}

/** The first triangle that a ray meets, from either side (Möller and Trumbore's test). */
// prettier-ignore
export function castRay({ origin, direction: [dx, dy, dz] }: Ray, p: Float32Array, indices: Uint32Array | undefined): TriangleHit | null {
  // Without it, a ray along an edge that two triangles share could slip between them.
  const slack = 1e-9;
  let hit: TriangleHit | null = null;
  for (let i = 0, count = indices?.length ?? p.length / 3; i < count; i += 3) {
    const a = 3 * (indices?.[i] ?? i), b = 3 * (indices?.[i + 1] ?? i + 1), c = 3 * (indices?.[i + 2] ?? i + 2);
    const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
    const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
    const facing = -(dx * nx + dy * ny + dz * nz);
    const ox = origin[0] - p[a], oy = origin[1] - p[a + 1], oz = origin[2] - p[a + 2];
    const qx = oy * dz - oz * dy, qy = oz * dx - ox * dz, qz = ox * dy - oy * dx;
    const u = (vx * qx + vy * qy + vz * qz) / facing, v = -(ux * qx + uy * qy + uz * qz) / facing;
    if (!(u >= -slack && v >= -slack && u + v <= 1 + slack)) continue;
    const distance = (ox * nx + oy * ny + oz * nz) / facing;
    if (distance >= 0 && distance < (hit?.distance ?? Infinity)) hit = { distance, corner: i, normal: withLength([nx, ny, nz], 1) };
  }
  return hit;
}

/**
 * How many times a closed mesh wraps a point, from the solid angles of its triangles. Overlapping parts count twice.
 */
// prettier-ignore
export function windingNumber([x, y, z]: Vec3, p: Float32Array, indices: Uint32Array): number {
  let sum = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i], b = 3 * indices[i + 1], c = 3 * indices[i + 2];
    const ax = p[a] - x, ay = p[a + 1] - y, az = p[a + 2] - z, la = Math.sqrt(ax * ax + ay * ay + az * az);
    const bx = p[b] - x, by = p[b + 1] - y, bz = p[b + 2] - z, lb = Math.sqrt(bx * bx + by * by + bz * bz);
    const cx = p[c] - x, cy = p[c + 1] - y, cz = p[c + 2] - z, lc = Math.sqrt(cx * cx + cy * cy + cz * cz);
    sum += Math.atan2(
      ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx),
      la * lb * lc + (ax * bx + ay * by + az * bz) * lc + (bx * cx + by * cy + bz * cz) * la + (cx * ax + cy * ay + cz * az) * lb,
    );
  }
  return Math.round(sum / (2 * Math.PI));
}
