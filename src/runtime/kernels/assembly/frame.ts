// AssemblyScript: the first and the last pass of a frame, two doubles at a time, on the same packed arrays.
// It does the sums of clip/clip-sampler.ts and passes/local-to-world.ts in their order, so that all give the same bits.
// ../clip-layout.ts and ../tree-layout.ts lay out the memory.

/** The nine numbers of a local basis, for two nodes side by side. */
const BASIS_PAIR: usize = 9 * 16;
const LINK: usize = 24;
const TERMS: usize = 64;
const LEAST_SERIES_COSINE: f64 = 1 - 0.02;

declare function acos(cosine: f64): f64;
declare function sin(angle: f64): f64;

function add(a: v128, b: v128): v128 { return f64x2.add(a, b); } // prettier-ignore
function sub(a: v128, b: v128): v128 { return f64x2.sub(a, b); } // prettier-ignore
function mul(a: v128, b: v128): v128 { return f64x2.mul(a, b); } // prettier-ignore
function lows(a: v128, b: v128): v128 { return f64x2.shuffle(a, b, 0, 2); } // prettier-ignore
function highs(a: v128, b: v128): v128 { return f64x2.shuffle(a, b, 1, 3); } // prettier-ignore

/**
 * A group is 32 bytes: its fraction, its key, whether it turns, its count of targets, and where those and its keys are.
 * A target is an offset into the placements at `out`.
 */
export function sample(groups: usize, end: usize, out: usize): void {
  for (let group = groups; group < end; group += 32) {
    const fraction = load<f64>(group), turns = load<i32>(group, 12), count = load<u32>(group, 16), targets = load<u32>(group, 20); // prettier-ignore
    const stride = count * (turns ? 32 : 8);
    const from = load<u32>(group, 24) + load<u32>(group, 8) * stride;
    const to = fraction === 0 ? from : from + stride;
    if (turns) sampleRotations(targets, targets + 4 * count, from, to - from, fraction, out);
    else sampleNumbers(targets, targets + 4 * count, from, to, fraction, out);
  }
}

function sampleNumbers(target: usize, end: usize, a: usize, b: usize, fraction: f64, out: usize): void {
  for (; target < end; target += 4, a += 8, b += 8)
    store<f64>(out + load<u32>(target), load<f64>(a) + (load<f64>(b) - load<f64>(a)) * fraction);
}

/** Slerp's series, with both keys' terms side by side. In registers, V8 would work them out again for each track. */
function storeTerms(fraction: f64): void {
  const first = f64x2(1 - fraction, fraction), square = mul(first, first); // prettier-ignore
  v128.store(TERMS, first);
  let term = inline.always(storeTerm(first, square, 1));
  term = inline.always(storeTerm(term, square, 2));
  term = inline.always(storeTerm(term, square, 3));
  term = inline.always(storeTerm(term, square, 4));
  inline.always(storeTerm(term, square, 5));
}

function storeTerm(previous: v128, square: v128, i: i32): v128 {
  const term = mul(mul(previous, sub(square, f64x2.splat(i * i))), f64x2.splat(1 / ((i * (2 * i + 1)) as f64)));
  v128.store(TERMS + 16 * i, term);
  return term;
}

// prettier-ignore
function series(terms: usize, d: v128, dd: v128): v128 {
  const last = add(v128.load64_splat(terms, 64), mul(d, v128.load64_splat(terms, 80)));
  const middle = add(add(v128.load64_splat(terms, 32), mul(d, v128.load64_splat(terms, 48))), mul(dd, last));
  return add(add(v128.load64_splat(terms), mul(d, v128.load64_splat(terms, 16))), mul(dd, middle));
}

// prettier-ignore
function dot(a: usize, b: usize): v128 {
  return add(
    add(mul(v128.load(a), v128.load(b)), mul(v128.load(a, 16), v128.load(b, 16))),
    add(mul(v128.load(a, 32), v128.load(b, 32)), mul(v128.load(a, 48), v128.load(b, 48))),
  );
}

/**
 * Two tracks at a time. Those whose keys are too far apart for the series are done again, so that this loop calls
 * nothing.
 */
// prettier-ignore
function sampleRotations(targets: usize, end: usize, keys: usize, stride: usize, fraction: f64, out: usize): void {
  storeTerms(fraction);
  const one = f64x2.splat(1);
  let least = one;
  for (let target = targets, a = keys; target < end; target += 8, a += 64) {
    const b = a + stride, signed = inline.always(dot(a, b)), cosine = f64x2.abs(signed), d = sub(cosine, one), dd = mul(d, d);
    least = f64x2.pmin(least, cosine);
    const isSame = v128.and(
      v128.and(f64x2.eq(v128.load(a), v128.load(b)), f64x2.eq(v128.load(a, 16), v128.load(b, 16))),
      v128.and(f64x2.eq(v128.load(a, 32), v128.load(b, 32)), f64x2.eq(v128.load(a, 48), v128.load(b, 48))),
    );
    const from = v128.bitselect(one, inline.always(series(TERMS, d, dd)), isSame);
    const to = v128.andnot(v128.xor(inline.always(series(TERMS + 8, d, dd)), v128.xor(signed, cosine)), isSame);
    const x = add(mul(v128.load(a), from), mul(v128.load(b), to)), y = add(mul(v128.load(a, 16), from), mul(v128.load(b, 16), to));
    const z = add(mul(v128.load(a, 32), from), mul(v128.load(b, 32), to)), w = add(mul(v128.load(a, 48), from), mul(v128.load(b, 48), to));
    const first = out + load<u32>(target), second = out + load<u32>(target, 4);
    v128.store(first, lows(x, y)); v128.store(first, lows(z, w), 16);
    v128.store(second, highs(x, y)); v128.store(second, highs(z, w), 16);
  }
  if (v128.any_true(f64x2.le(least, f64x2.splat(LEAST_SERIES_COSINE)))) sampleFarRotations(targets, end, keys, stride, fraction, out);
}

// prettier-ignore
function sampleFarRotations(targets: usize, end: usize, keys: usize, stride: usize, fraction: f64, out: usize): void {
  for (let track: usize = 0; targets + 4 * track < end; track++) {
    const a = keys + 64 * (track >> 1) + 8 * (track & 1), b = a + stride, rotation = out + load<u32>(targets + 4 * track);
    const signed = f64x2.extract_lane(dot(a, b), 0);
    if (abs(signed) > LEAST_SERIES_COSINE) continue;
    const angle = acos(abs(signed)), sine = sin(angle), from = sin((1 - fraction) * angle) / sine, to = sin(fraction * angle) / sine;
    for (let at: u32 = 0; at < 64; at += 16) store<f64>(rotation + (at >> 1), load<f64>(a + at) * from + load<f64>(b + at) * (signed < 0 ? -to : to));
  }
}

/** The local bases of a list of placements, two at a time. */
// prettier-ignore
function makeBases(list: usize, end: usize, pair: usize): void {
  const one = f64x2.splat(1);
  for (; list < end; list += 8, pair += BASIS_PAIR) {
    const a = load<u32>(list), b = load<u32>(list, 4);
    const axy = v128.load(a, 24), azw = v128.load(a, 40), bxy = v128.load(b, 24), bzw = v128.load(b, 40);
    const x = lows(axy, bxy), y = highs(axy, bxy), z = lows(azw, bzw), s = highs(azw, bzw);
    const sx = lows(v128.load(a, 56), v128.load(b, 56)), sy = highs(v128.load(a, 56), v128.load(b, 56));
    const sz = v128.load64_lane(b, v128.load64_zero(a, 72), 1, 72);
    const x2 = add(x, x), y2 = add(y, y), z2 = add(z, z);
    const xx = mul(x, x2), xy = mul(x, y2), xz = mul(x, z2), yy = mul(y, y2), yz = mul(y, z2), zz = mul(z, z2);
    const wx = mul(s, x2), wy = mul(s, y2), wz = mul(s, z2);
    v128.store(pair, mul(sub(one, add(yy, zz)), sx)); v128.store(pair, mul(add(xy, wz), sx), 16); v128.store(pair, mul(sub(xz, wy), sx), 32);
    v128.store(pair, mul(sub(xy, wz), sy), 48); v128.store(pair, mul(sub(one, add(xx, zz)), sy), 64); v128.store(pair, mul(add(yz, wx), sy), 80);
    v128.store(pair, mul(add(xz, wy), sz), 96); v128.store(pair, mul(sub(yz, wx), sz), 112); v128.store(pair, mul(sub(one, add(xx, yy)), sz), 128);
  }
}

function combine(a0: v128, a1: v128, a2: v128, x: v128, y: v128, z: v128): v128 {
  return add(add(mul(a0, x), mul(a1, y)), mul(a2, z));
}

/**
 * A link is six addresses: a node's placement, its matrix and its parent's, its orientation and its parent's, and its
 * local basis. That is 0 for a node that is never turned or scaled, such as an end site.
 * The bases of the placements listed at `turned` are worked out first.
 */
// prettier-ignore
export function composeMatrices(link: usize, end: usize, turned: usize, turnedEnd: usize, bases: usize): void {
  makeBases(turned, turnedEnd, bases);
  for (; link < end; link += LINK) {
    const own = load<u32>(link), out = load<u32>(link, 4), parent = load<u32>(link, 8), basis = load<u32>(link, 20);
    const a0 = v128.load(parent), a1 = v128.load(parent, 32), a2 = v128.load(parent, 64);
    // The bottom row is 0 here, so each of these is a z beside a 0.
    const c0 = v128.load(parent, 16), c1 = v128.load(parent, 48), c2 = v128.load(parent, 80);
    let x: v128, y: v128, z: v128;
    if (basis === 0) {
      v128.store(out, a0); v128.store(out, c0, 16); v128.store(out, a1, 32);
      v128.store(out, c1, 48); v128.store(out, a2, 64); v128.store(out, c2, 80);
    } else {
      x = v128.load64_splat(basis, 0); y = v128.load64_splat(basis, 16); z = v128.load64_splat(basis, 32);
      v128.store(out, inline.always(combine(a0, a1, a2, x, y, z)), 0);
      v128.store(out, inline.always(combine(c0, c1, c2, x, y, z)), 16);
      x = v128.load64_splat(basis, 48); y = v128.load64_splat(basis, 64); z = v128.load64_splat(basis, 80);
      v128.store(out, inline.always(combine(a0, a1, a2, x, y, z)), 32);
      v128.store(out, inline.always(combine(c0, c1, c2, x, y, z)), 48);
      x = v128.load64_splat(basis, 96); y = v128.load64_splat(basis, 112); z = v128.load64_splat(basis, 128);
      v128.store(out, inline.always(combine(a0, a1, a2, x, y, z)), 64);
      v128.store(out, inline.always(combine(c0, c1, c2, x, y, z)), 80);
    }
    x = v128.load64_splat(own); y = v128.load64_splat(own, 8); z = v128.load64_splat(own, 16);
    v128.store(out, add(inline.always(combine(a0, a1, a2, x, y, z)), v128.load(parent, 96)), 96);
    v128.store(out, add(inline.always(combine(c0, c1, c2, x, y, z)), v128.load(parent, 112)), 112);
  }
}

// prettier-ignore
export function composeOrientations(link: usize, end: usize): void {
  const highSign = f64x2(0, -0.0);
  for (; link < end; link += LINK) {
    const own = load<u32>(link), out = load<u32>(link, 12), a = load<u32>(link, 16);
    const xy = v128.load(a), zw = v128.load(a, 16), yx = f64x2.shuffle(xy, xy, 1, 0), wz = f64x2.shuffle(zw, zw, 1, 0);
    const x = v128.load64_splat(own, 24), w = v128.load64_splat(own, 48);
    const y = v128.xor(v128.load64_splat(own, 32), highSign), z = v128.xor(v128.load64_splat(own, 40), highSign);
    v128.store(out, add(add(mul(xy, w), mul(wz, x)), sub(mul(yx, z), mul(zw, y))));
    v128.store(out, add(sub(mul(zw, w), mul(yx, x)), add(mul(wz, z), mul(xy, y))), 16);
    const sx = load<f64>(a, 32), sy = load<f64>(a, 40), sz = load<f64>(a, 48);
    const ownX = sx * load<f64>(own, 56), ownY = sy * load<f64>(own, 64), ownZ = sz * load<f64>(own, 72);
    const isExact = sx === sy && sy === sz && load<f64>(a, 56) !== 0;
    v128.store(out, f64x2(ownX, ownY), 32);
    v128.store(out, f64x2(ownZ, !isExact ? 0 : ownX === 1 && ownY === 1 && ownZ === 1 ? 2 : 1), 48);
  }
}
