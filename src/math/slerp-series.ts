/**
 * Slerp's weights for its two ends, sin(tθ)/sin θ at t = 1 − fraction and t = fraction, as two polynomials in cos θ − 1
 * (Eberly, "A Fast and Accurate Algorithm for Computing SLERP"). They spare each joint its trigonometry.
 */
export class SlerpSeries {
  /** The first polynomial's coefficients, and then the second's. */
  private readonly terms: Float64Array;

  /** Each term shrinks the error by about half the distance of cos θ from 1. */
  constructor(private readonly length: number) {
    this.terms = new Float64Array(2 * length).fill(NaN);
  }

  at(fraction: number): Float64Array {
    const { terms, length } = this;
    if (terms[length] === fraction) return terms;
    const rest = 1 - fraction;
    terms[0] = rest;
    terms[length] = fraction;
    for (let i = 1; i < length; i++) {
      const divisor = 1 / (i * (2 * i + 1));
      terms[i] = terms[i - 1] * (rest * rest - i * i) * divisor;
      terms[length + i] = terms[length + i - 1] * (fraction * fraction - i * i) * divisor;
    }
    return terms;
  }
}
