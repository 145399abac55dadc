// AssemblyScript: the loops of skin/skinning.ts, a column at a time, in single precision.
// skin/simd-skinning.ts lays out the memory. An address of 0 is an array that is not there.

function add(a: v128, b: v128): v128 { return f32x4.add(a, b); } // prettier-ignore
function sub(a: v128, b: v128): v128 { return f32x4.sub(a, b); } // prettier-ignore
function mul(a: v128, b: v128): v128 { return f32x4.mul(a, b); } // prettier-ignore
function yzx(v: v128): v128 { return f32x4.shuffle(v, v, 1, 2, 0, 3); } // prettier-ignore
function www(v: v128): v128 { return f32x4.shuffle(v, v, 3, 3, 3, 3); } // prettier-ignore

function cross(a: v128, b: v128): v128 {
  return yzx(sub(mul(a, yzx(b)), mul(yzx(a), b)));
}

/** Of three lanes, in each of them. */
function dot(a: v128, b: v128): v128 {
  const products = mul(a, b);
  const turned = yzx(products);
  return add(add(products, turned), yzx(turned));
}

function dot4(a: v128, b: v128): f32 {
  return f32x4.extract_lane(add(inline.always(dot(a, b)), www(mul(a, b))), 0);
}

function transform(a: v128, b: v128, c: v128, point: usize): v128 {
  return add(add(mul(a, v128.load32_splat(point)), mul(b, v128.load32_splat(point, 4))), mul(c, v128.load32_splat(point, 8))); // prettier-ignore
}

function storePoint(point: usize, value: v128): void {
  v128.store64_lane(point, value, 0);
  v128.store32_lane(point, value, 2, 8);
}

/** By a quaternion of any length, where `two` is 2 over its square. */
function rotate(turn: v128, two: v128, v: v128): v128 {
  return add(v, mul(two, inline.always(cross(turn, add(inline.always(cross(turn, v)), mul(www(turn), v))))));
}

function anyMoved(moved: usize, joints: usize, from: u32, to: u32): bool {
  for (let i = from; i < to; i++) if (load<u8>(moved + load<u32>(joints + 4 * i))) return true;
  return false;
}

/** Returns how many vertices it skinned. Without `moved`, that is all. A column's fourth lane is never used. */
// prettier-ignore
export function skin(
  groups: u32, firstInfluence: usize, joints: usize, weights: usize, firstVertex: usize, vertices: usize,
  matrices: usize, duals: usize, moved: usize, positions: usize, normals: usize, outPositions: usize, outNormals: usize,
): u32 {
  const zero = f32x4.splat(0);
  let skinned: u32 = 0;
  for (let group: u32 = 0; group < 4 * groups; group += 4) {
    const from = load<u32>(firstInfluence + group), to = load<u32>(firstInfluence + group, 4);
    if (moved !== 0 && !inline.always(anyMoved(moved, joints, from, to))) continue;

    let a = zero, b = zero, c = zero, t = zero;
    if (duals === 0 || to === from + 1) {
      for (let i = from; i < to; i++) {
        const m = matrices + 48 * load<u32>(joints + 4 * i), weight = v128.load32_splat(weights + 4 * i);
        a = add(a, mul(weight, v128.load(m))); b = add(b, mul(weight, v128.load(m, 12)));
        c = add(c, mul(weight, v128.load(m, 24))); t = add(t, mul(weight, v128.load(m, 36)));
      }
    } else {
      const lead = v128.load(duals + 68 * load<u32>(joints + 4 * from));
      let real = zero, dual = zero;
      for (let i = from; i < to; i++) {
        const q = duals + 68 * load<u32>(joints + 4 * i), weight = v128.load32_splat(weights + 4 * i);
        const signed = inline.always(dot4(v128.load(q), lead)) < 0 ? f32x4.neg(weight) : weight;
        real = add(real, mul(signed, v128.load(q))); dual = add(dual, mul(signed, v128.load(q, 16)));
        a = add(a, mul(weight, v128.load(q, 32))); b = add(b, mul(weight, v128.load(q, 44))); c = add(c, mul(weight, v128.load(q, 56)));
      }
      const two = f32x4.splat(2 / inline.always(dot4(real, real)));
      a = inline.always(rotate(real, two, a)); b = inline.always(rotate(real, two, b)); c = inline.always(rotate(real, two, c));
      t = mul(two, add(sub(mul(www(real), dual), mul(www(dual), real)), inline.always(cross(real, dual))));
    }

    const first = vertices + 4 * load<u32>(firstVertex + group), end = vertices + 4 * load<u32>(firstVertex + group, 4);
    skinned += (end - first) as u32 >> 2;
    for (let vertex = first; vertex < end; vertex += 4) {
      const at = 12 * load<u32>(vertex);
      inline.always(storePoint(outPositions + at, add(inline.always(transform(a, b, c, positions + at)), t)));
    }
    if (normals === 0) continue;

    // Normals take the inverse transpose: the cofactors, with the determinant's sign. Scaling first keeps their squares
    // in range.
    const size = add(add(f32x4.abs(a), f32x4.abs(b)), f32x4.abs(c));
    const shrink = f32x4.div(f32x4.splat(1), inline.always(dot(size, f32x4.splat(1))));
    a = mul(a, shrink); b = mul(b, shrink); c = mul(c, shrink);
    const bc = inline.always(cross(b, c)), ca = inline.always(cross(c, a)), ab = inline.always(cross(a, b));
    const sign = v128.and(f32x4.lt(inline.always(dot(a, bc)), zero), f32x4.splat(-0.0));
    for (let vertex = first; vertex < end; vertex += 4) {
      const at = 12 * load<u32>(vertex), normal = v128.xor(inline.always(transform(bc, ca, ab, normals + at)), sign);
      const square = inline.always(dot(normal, normal));
      inline.always(storePoint(outNormals + at, v128.bitselect(f32x4.div(normal, f32x4.sqrt(square)), f32x4(0, 0, 1, 0), f32x4.gt(square, zero))));
    }
  }
  return skinned;
}
