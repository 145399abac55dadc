// From a bone's descriptors to the rings of vertices round it. Nothing here depends on the pose.

import type { AllSides, Descriptor } from "../../description/description.js";
import { DEGREE } from "../../math/vector.js";

/** Vertices in a ring, from the left through the front. A multiple of 4, so that each side has one. */
export const AROUND = 16;
export const COS = Float64Array.from({ length: AROUND }, (_, i) =>
  i % (AROUND / 2) === AROUND / 4 ? 0 : Math.cos((2 * Math.PI * i) / AROUND),
);
export const SIN = COS.map((_, i) => COS[(i + (3 * AROUND) / 4) % AROUND]);

/** With this many, a half turn of twist is an eighth of it from ring to ring, which does not pinch. */
const LEAST_RINGS = 7;

/** A point on one side: its shares of the head's and the tail's joint points, plus an offset in bone lengths. */
type Station = readonly [head: number, tail: number, along: number, across: number];

export function ringsNeeded(sides: AllSides<readonly Descriptor[]>): number {
  return Math.max(LEAST_RINGS, ...Object.values(sides).map(({ length }: readonly Descriptor[]) => length));
}

/** A front or a back that is not given is the mean of left and right. */
export function withDepth<T>(
  { left, right, front, back }: AllSides<T>,
  mean: (a: T, b: T) => T,
): Required<AllSides<T>> {
  return { left, right, front: front ?? mean(left, right), back: back ?? mean(left, right) };
}

/** One coordinate of the ellipse that reaches `plus` one way and `minus` the other. */
export function onEllipse(plus: number, minus: number, wave: number): number {
  return (plus - minus + (plus + minus) * wave) / 2;
}

/** From the head to the tail, as `[along, across]` in bone lengths. */
export function offsetsOf(descriptors: readonly Descriptor[]): [along: number, across: number][] {
  return descriptors
    .toSorted((a, b) => b.angle - a.angle)
    .map(({ angle, length }) => [0.5 + length * Math.cos(angle * DEGREE), length * Math.sin(angle * DEGREE)]);
}

/**
 * Five numbers a vertex: the shares of the two joint rings, and an offset along, to the left and to the front.
 * Each descriptor is on a ring, and the other rings lie on the straight lines between, as the flat outline does.
 */
export function ringWeights(sides: AllSides<readonly Descriptor[]>, rings: number, endsInJoint: boolean): Float64Array {
  const stationsOn = (side?: readonly Descriptor[]): Station[] | undefined =>
    side && stationsOf(side, rings, endsInJoint);
  const { left, right, front, back } = withDepth(
    {
      left: stationsOn(sides.left)!,
      right: stationsOn(sides.right)!,
      front: stationsOn(sides.front),
      back: stationsOn(sides.back),
    },
    (a, b) => a.map((station, ring) => between(station, b[ring], 0.5)),
  );
  const weights = new Float64Array(5 * AROUND * rings);
  for (let ring = 0; ring < rings; ring++) {
    for (let i = 0; i < AROUND; i++) {
      const [head, tail, along] = between(
        (COS[i] > 0 ? left : right)[ring],
        (SIN[i] > 0 ? front : back)[ring],
        SIN[i] ** 2,
      );
      const across = [
        onEllipse(left[ring][3], right[ring][3], COS[i]),
        onEllipse(front[ring][3], back[ring][3], SIN[i]),
      ];
      weights.set([head, tail, along, ...across], 5 * (AROUND * ring + i));
    }
  }
  return weights;
}

function stationsOf(descriptors: readonly Descriptor[], rings: number, endsInJoint: boolean): Station[] {
  const corners: Station[] = [[1, 0, 0, 0], ...offsetsOf(descriptors).map((offset): Station => [0, 0, ...offset])];
  if (endsInJoint) corners.push([0, 1, 0, 0]);
  else if (corners.length === 1) corners.push(corners[0]);
  const gaps = corners
    .slice(1)
    .map(([, tail, along], i) => ({ length: Math.abs(tail + along - corners[i][2]), cuts: 1 }));
  for (let count = gaps.length; count < rings + Number(endsInJoint); count++) {
    gaps.reduce((a, b) => (b.length / b.cuts > a.length / a.cuts + 1e-9 ? b : a)).cuts++;
  }
  return gaps
    .flatMap(({ cuts }, i) =>
      Array.from({ length: cuts }, (_, cut) => between(corners[i], corners[i + 1], (cut + 1) / cuts)),
    )
    .slice(0, rings);
}

function between(a: Station, b: Station, fraction: number): Station {
  return a.map((value, i) => value * (1 - fraction) + b[i] * fraction) as unknown as Station;
}
