/**
 * Stores a direction as a vertex's normal. Where the surface has collapsed or overflowed and there is none, it points
 * along z.
 */
export function putUnit(normals: Float32Array, vertex: number, x: number, y: number, z: number): void {
  const squared = x * x + y * y + z * z;
  const factor = 1 / Math.sqrt(squared);
  const isDirection = factor > 0 && factor < Infinity;
  normals[3 * vertex] = isDirection ? x * factor : 0;
  normals[3 * vertex + 1] = isDirection ? y * factor : 0;
  normals[3 * vertex + 2] = isDirection ? z * factor : 1;
}

/** Each vertex's normal from the triangles round it, weighted by their areas. */
// prettier-ignore
export function smoothNormals(p: Float32Array, indices: Uint32Array, normals: Float32Array = new Float32Array(p.length)): Float32Array {
  normals.fill(0);
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i], b = 3 * indices[i + 1], c = 3 * indices[i + 2];
    const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
    const x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
    for (let corner = i; corner < i + 3; corner++) {
      const at = 3 * indices[corner];
      normals[at] += x; normals[at + 1] += y; normals[at + 2] += z;
    }
  }
  for (let at = 0; at < normals.length; at += 3) putUnit(normals, at / 3, normals[at], normals[at + 1], normals[at + 2]);
  return normals;
}
