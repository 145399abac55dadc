import { mat3, quat2 } from "gl-matrix";
import { placementOf } from "../../math/transform.js";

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
      if (this.duals && moved[joint])
        this.duals.set(splitRigid(matrices.subarray(12 * joint, 12 * joint + 12)), 17 * joint);
    }
    return moved.includes(1);
  }
}

/** A dual quaternion cannot scale, so what the nearest rigid motion leaves is kept beside it. */
function splitRigid(m: Float64Array): number[] {
  const { position, rotation } = placementOf([
    m[0],
    m[1],
    m[2],
    0,
    m[3],
    m[4],
    m[5],
    0,
    m[6],
    m[7],
    m[8],
    0,
    m[9],
    m[10],
    m[11],
    1,
  ]);
  const stretch = mat3.fromQuat(new Array<number>(9), rotation);
  mat3.multiply(stretch, mat3.transpose(stretch, stretch), m);
  return [...quat2.fromRotationTranslation(new Array<number>(8), rotation, position), ...stretch];
}
