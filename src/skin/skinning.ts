// The inner loops of skinning, fused by hand like those in runtime/passes/local-to-world.ts, and with indices masked
// for the same reason.

import { putUnit } from "../math/normals.js";
import type { Influences } from "./influences.js";
import type { Palette } from "./palette.js";

export const SKINNING_METHODS = ["linear", "dual-quaternion"] as const;
export type SkinningMethod = (typeof SKINNING_METHODS)[number];

export interface Vertices {
  readonly positions: Float32Array;
  readonly normals?: Float32Array;
}

const BLENDED = new Float64Array(12);
const STRETCH = new Float64Array(9);

/** Skins the vertices whose joints have moved, or all. Returns how many. */
// prettier-ignore
export function skinVertices(source: Vertices, out: Vertices, influences: Influences, palette: Palette, all: boolean): number {
  const { groups, firstInfluence, joints, weights, firstVertex, vertices } = influences;
  const { matrices: m, moved, duals } = palette;
  const p = source.positions, n = source.normals, positions = out.positions, normals = out.normals;
  const skinsAll = all || !moved.includes(0);
  let skinned = 0;
  for (let group = 0; group < groups; group++) {
    const from = firstInfluence[group] & 0xfffffff, to = firstInfluence[group + 1] & 0xfffffff;
    let isStale = skinsAll;
    for (let i = from; i < to && !isStale; i++) isStale = moved[joints[i]] === 1;
    if (!isStale) continue;

    let a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, k = 0, tx = 0, ty = 0, tz = 0;
    if (duals === null || to === from + 1) {
      for (let i = from; i < to; i++) {
        const at = (joints[i] & 0xffff) * 12, w = weights[i];
        a += w * m[at]; b += w * m[at + 1]; c += w * m[at + 2]; d += w * m[at + 3]; e += w * m[at + 4]; f += w * m[at + 5];
        g += w * m[at + 6]; h += w * m[at + 7]; k += w * m[at + 8]; tx += w * m[at + 9]; ty += w * m[at + 10]; tz += w * m[at + 11];
      }
    } else {
      const q = blendDuals(duals, influences, from, to);
      a = q[0]; b = q[1]; c = q[2]; d = q[3]; e = q[4]; f = q[5]; g = q[6]; h = q[7]; k = q[8]; tx = q[9]; ty = q[10]; tz = q[11];
    }

    const first = firstVertex[group] & 0xfffffff, end = firstVertex[group + 1] & 0xfffffff;
    skinned += end - first;
    for (let i = first; i < end; i++) {
      const at = (vertices[i] & 0xfffffff) * 3, x = p[at], y = p[at + 1], z = p[at + 2];
      positions[at] = a * x + d * y + g * z + tx;
      positions[at + 1] = b * x + e * y + h * z + ty;
      positions[at + 2] = c * x + f * y + k * z + tz;
    }
    if (n === undefined || normals === undefined) continue;

    // Normals take the inverse transpose: the cofactors, with the determinant's sign.
    const ca = e * k - f * h, cb = f * g - d * k, cc = d * h - e * g, cd = h * c - k * b, ce = k * a - g * c, cf = g * b - h * a;
    const cg = b * f - c * e, ch = c * d - a * f, ck = a * e - b * d, sign = a * ca + b * cb + c * cc < 0 ? -1 : 1;
    for (let i = first; i < end; i++) {
      const vertex = vertices[i] & 0xfffffff, x = sign * n[3 * vertex], y = sign * n[3 * vertex + 1], z = sign * n[3 * vertex + 2];
      putUnit(normals, vertex, ca * x + cd * y + cg * z, cb * x + ce * y + ch * z, cc * x + cf * y + ck * z);
    }
  }
  return skinned;
}

/** Kavan and others' dual quaternion linear blending, each joint on the heaviest one's side, as a 3×4 matrix. */
// prettier-ignore
function blendDuals(duals: Float64Array, { joints, weights }: Influences, from: number, to: number): Float64Array {
  const q = STRETCH, out = BLENDED, lead = (joints[from] & 0xffff) * 17;
  let x = 0, y = 0, z = 0, w = 0, dx = 0, dy = 0, dz = 0, dw = 0;
  for (let i = from; i < to; i++) {
    const at = (joints[i] & 0xffff) * 17, weight = weights[i], qx = duals[at], qy = duals[at + 1], qz = duals[at + 2], qw = duals[at + 3];
    const signed = qx * duals[lead] + qy * duals[lead + 1] + qz * duals[lead + 2] + qw * duals[lead + 3] < 0 ? -weight : weight;
    x += signed * qx; y += signed * qy; z += signed * qz; w += signed * qw;
    dx += signed * duals[at + 4]; dy += signed * duals[at + 5]; dz += signed * duals[at + 6]; dw += signed * duals[at + 7];
    for (let part = 0; part < 9; part++) q[part] = (i === from ? 0 : q[part]) + weight * duals[at + 8 + part];
  }
  const two = 2 / (x * x + y * y + z * z + w * w);
  for (let at = 0; at < 9; at += 3) {
    const sx = q[at], sy = q[at + 1], sz = q[at + 2];
    const ux = y * sz - z * sy + w * sx, uy = z * sx - x * sz + w * sy, uz = x * sy - y * sx + w * sz;
    out[at] = sx + two * (y * uz - z * uy);
    out[at + 1] = sy + two * (z * ux - x * uz);
    out[at + 2] = sz + two * (x * uy - y * ux);
  }
  out[9] = two * (w * dx - dw * x + y * dz - z * dy);
  out[10] = two * (w * dy - dw * y + z * dx - x * dz);
  out[11] = two * (w * dz - dw * z + x * dy - y * dx);
  return out;
}
