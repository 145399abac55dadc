import { mat3, quat, quat2 } from "gl-matrix";
import { placementOf } from "../math/transform.js";

/** Each joint's change since the bind pose, as the four columns of a 3×4 matrix. */
export class Palette {
  readonly matrices: Float64Array;
  /** 1 for each joint that the last update changed. */
  readonly moved: Uint8Array;
  /** For each joint, a dual quaternion and then the 3×3 stretch that acts before it. */
  readonly duals: Float64Array | null;

  constructor(
    private readonly nodes: readonly number[],
    private readonly inverseBindMatrices: ArrayLike<number>,
    withDuals: boolean,
  ) {
    this.matrices = new Float64Array(12 * nodes.length).fill(NaN);
    this.moved = new Uint8Array(nodes.length);
    this.duals = withDuals ? new Float64Array(17 * nodes.length) : null;
  }

  /** Returns whether any joint moved. */
  update(worlds: Float64Array): boolean {
    const { nodes, inverseBindMatrices: binds, matrices, moved } = this;
    for (let joint = 0; joint < nodes.length; joint++) {
      moved[joint] = 0;
      for (let column = 0, b = 16 * joint, at = 12 * joint; column < 4; column++, b += 4) {
        for (let w = 16 * nodes[joint], end = w + 3; w < end; w++, at++) {
          const value =
            worlds[w] * binds[b] +
            worlds[w + 4] * binds[b + 1] +
            worlds[w + 8] * binds[b + 2] +
            worlds[w + 12] * binds[b + 3];
          if (value !== matrices[at]) moved[joint] = 1;
          matrices[at] = value;
        }
      }
      if (this.duals && moved[joint]) splitRigid(matrices.subarray(12 * joint), this.duals.subarray(17 * joint));
    }
    return moved.includes(1);
  }
}

const [BASIS, ROTATION] = [new Float64Array(9), new Float64Array(4)];

/** A dual quaternion cannot scale, so what the nearest rigid motion leaves is kept beside it. */
function splitRigid(m: Float64Array, out: Float64Array): void {
  const scale = Math.cbrt(mat3.determinant(m));
  // Most joints only turn and scale evenly, and need no polar decomposition.
  if (scale > 0 && mat3.frob(m) < 1.0001 * Math.sqrt(3) * scale)
    quat.normalize(ROTATION, quat.fromMat3(ROTATION, mat3.multiplyScalar(BASIS, m, 1 / scale)));
  else ROTATION.set(placementOf([m[0], m[1], m[2], 0, m[3], m[4], m[5], 0, m[6], m[7], m[8], 0, 0, 0, 0, 1]).rotation);
  quat2.fromRotationTranslation(out, ROTATION, [m[9], m[10], m[11]]);
  out.set(mat3.multiply(BASIS, mat3.transpose(BASIS, mat3.fromQuat(BASIS, ROTATION)), m), 8);
}
