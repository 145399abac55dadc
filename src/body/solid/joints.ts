// The vertices that bones share. Between two bones they are one ring in the bisecting plane. At a branch, each pair of
// neighbours shares half a ring in its own bisecting plane, and all the halves meet at two poles, so there is no hole.

import type { AllSides } from "../../description/description.js";
import {
  across,
  add,
  angleAbout,
  angleBetween,
  cross,
  DEGREE,
  dot,
  magnitude,
  perpendicular,
  scaled,
  withLength,
  type Vec3,
} from "../../math/vector.js";
import { bisectorPoint } from "../flat-geometry.js";
import { openingOf, spokeDirection, wedgeDistance, type Wedge } from "../layout.js";
import type { Carried } from "./bone-frame.js";
import { AROUND, COS, onEllipse, SIN, withDepth } from "./rings.js";
import type { Piece, Tube, TubeEnd } from "./tube.js";

/** Each bone's joint distances, as fractions, by the bone's index. */
export type Distances = readonly AllSides<number>[];

export abstract class Joint implements Piece {
  /** In the world, three numbers a vertex. */
  readonly points: Float64Array;
  /** The tubes that end here. */
  readonly ends: { tube: Tube; end: TubeEnd }[] = [];
  writtenAt = 0;
  isStale = true;
  private readonly hasMoved: Uint8Array;

  constructor(
    readonly start: number,
    readonly count: number,
    /** The nodes that carry it in equal shares, when the body is written as a skin. */
    readonly carriers: readonly number[],
  ) {
    this.points = new Float64Array(3 * count).fill(NaN);
    this.hasMoved = new Uint8Array(count);
  }

  /** Marks as stale only the tubes whose own ring has changed. */
  write(positions: Float32Array, distances: Distances, mitreLimit: number): void {
    const twists = this.compute(distances, mitreLimit);
    this.ends.forEach(({ tube, end }, i) => {
      tube.isStale ||= twists[i] !== end.twist || end.ring.some((vertex) => this.hasMoved[vertex]);
      end.twist = twists[i];
    });
    positions.set(this.points, 3 * this.start);
    this.isStale = false;
  }

  /** Puts every point, and returns the twist at each end. */
  protected abstract compute(distances: Distances, mitreLimit: number): number[];

  protected join(tube: Tube, at: "head" | "tail", ring = [...COS.keys()]): void {
    this.ends.push({ tube, end: (tube[at] = { joint: this, ring, twist: 0 }) });
  }

  /** At `centre + u·a + v·b`. */
  protected put(vertex: number, centre: Vec3, u: number, a: Vec3, v: number, b: Vec3): void {
    let moved = false;
    for (let axis = 0, at = 3 * vertex; axis < 3; axis++, at++) {
      const value = centre[axis] + u * a[axis] + v * b[axis];
      moved ||= value !== this.points[at];
      this.points[at] = value;
    }
    this.hasMoved[vertex] = Number(moved);
  }

  protected putRing(centre: Vec3, sides: AllSides<number>, toLeft: Vec3, toFront: Vec3): void {
    const { left, right, front, back } = withDepth(sides, (a, b) => (a + b) / 2);
    for (let i = 0; i < AROUND; i++)
      this.put(i, centre, onEllipse(left, right, COS[i]), toLeft, onEllipse(front, back, SIN[i]), toFront);
  }
}

/** The head of a bone that has no neighbour there. */
export class OpenJoint extends Joint {
  constructor(
    start: number,
    private readonly tube: Tube,
  ) {
    super(start, AROUND, [tube.frame.bone.node]);
    this.join(tube, "head");
  }

  protected compute(distances: Distances): number[] {
    const { index, head, length, left, front } = this.tube.frame;
    this.putRing(head, distances[index], scaled(left, length), scaled(front, length));
    return [0];
  }
}

/** The parent's ring, turned by half the bend. The child takes up all the twist. */
export class Bend extends Joint {
  constructor(
    start: number,
    private readonly parent: Tube,
    private readonly child: Tube,
  ) {
    super(start, AROUND, [parent.frame.bone.node, child.frame.bone.node]);
    this.join(parent, "tail");
    this.join(child, "head");
  }

  protected compute(distances: Distances, mitreLimit: number): number[] {
    const [parent, child] = [this.parent.frame, this.child.frame];
    const half = (angleBetween(parent.direction, child.direction) * DEGREE) / 2;
    const normal = cross(parent.direction, child.direction);
    const pin = magnitude(normal) > 1e-9 ? withLength(normal, 1) : parent.front;
    const inward = cross(pin, parent.direction);
    const bentTo = (v: Vec3, target: Vec3): Vec3 => add(scaled(pin, dot(v, pin)), scaled(target, dot(v, inward)));
    const stretch = 1 / Math.max(Math.cos(half), 1 / mitreLimit);
    const bisector = add(scaled(inward, stretch * Math.cos(half)), scaled(parent.direction, -stretch * Math.sin(half)));
    const length = (parent.length + child.length) / 2;
    this.putRing(
      child.head,
      distances[child.index],
      scaled(bentTo(parent.left, bisector), length),
      scaled(bentTo(parent.front, bisector), length),
    );
    return [0, angleAbout(child.direction, child.front, bentTo(parent.front, cross(pin, child.direction)))];
  }
}

/** A bone at a branch, with the wedge that follows it counter-clockwise. */
export interface BranchSpoke {
  readonly tube: Tube;
  readonly wedge: Wedge;
  /** Across its direction at rest, in the branch's plane. */
  readonly normal: Carried;
  /** How many vertices its ring is turned by, so that it starts with no twist to speak of. */
  readonly shift: number;
}

const HALF = AROUND / 2;
const QUARTER = AROUND / 4;

/** Its vertices are the front pole, the back pole, and then each wedge's half ring from front to back. */
export class Branch extends Joint {
  constructor(
    start: number,
    readonly pole: Carried,
    readonly spokes: readonly BranchSpoke[],
  ) {
    super(start, 2 + spokes.length * (HALF - 1), [pole.node]);
    spokes.forEach(({ tube, wedge, shift }, own) => {
      const sides = [own, (own + spokes.length - 1) % spokes.length];
      const [left, right] = wedge.from.isParent ? sides.reverse() : sides;
      const ring = Array.from(COS, (_, i) => {
        const pastFront = (i - shift - QUARTER + 2 * AROUND) % AROUND;
        if (pastFront % HALF === 0) return pastFront / HALF;
        return 1 + (pastFront < HALF ? right * (HALF - 1) + pastFront : left * (HALF - 1) + AROUND - pastFront);
      });
      this.join(tube, wedge.from.isParent ? "tail" : "head", ring);
    });
  }

  protected compute(distances: Distances, mitreLimit: number): number[] {
    const { spokes } = this;
    const pole = magnitude(this.pole.world) > 0 ? withLength(this.pole.world, 1) : spokes[0].tube.frame.front;
    const right = perpendicular(pole, spokes[0].normal.world);
    const up = cross(pole, right);
    const children = spokes.filter(({ wedge }) => !wedge.from.isParent).map(({ tube }) => tube.frame);
    const { head } = children[0];

    const headings = spokes.map(({ tube: { frame }, wedge, normal }) => {
      // A bone that swings toward a pole has no heading of its own, so it keeps more and more of the one it had at
      // rest.
      const seen = add(
        across(frame.direction, pole),
        withLength(cross(normal.world, pole), dot(frame.direction, pole) ** 2),
      );
      const [x, y] = withLength([dot(seen, right), dot(seen, up), 0], 1);
      return spokeDirection([x, y], wedge.from);
    });
    const radii = spokes.map(({ tube, wedge }, i) => {
      const next = spokes[(i + 1) % spokes.length].tube;
      return (wedgeDistance(wedge, (bone) => distances[bone]) * (tube.frame.length + next.frame.length)) / 2;
    });
    const [front, back] = (["front", "back"] as const).map((side) => {
      const given = children.flatMap(({ index, length }) => {
        const other = spokes.find(({ wedge }) => wedge.from.isParent)?.tube.frame.length ?? length;
        return distances[index][side] === undefined ? [] : [(distances[index][side] * (length + other)) / 2];
      });
      return (given.length > 0 ? given : radii).reduce((a, b) => Math.max(a, b));
    });

    this.put(0, head, front, pole, 0, pole);
    this.put(1, head, -back, pole, 0, pole);
    spokes.forEach(({ wedge }, i) => {
      const angle = openingOf(wedge, headings[i], headings[(i + 1) % spokes.length]);
      const [x, y] = bisectorPoint([0, 0], headings[i], angle, radii[i], spokes.length === 2 ? mitreLimit : 1);
      const bisector = add(scaled(right, x), scaled(up, y));
      for (let step = 1; step < HALF; step++)
        this.put(1 + i * (HALF - 1) + step, head, onEllipse(front, back, COS[step]), pole, SIN[step], bisector);
    });
    return spokes.map(
      ({ tube: { frame }, shift }) => angleAbout(frame.direction, frame.front, pole) - (shift * 2 * Math.PI) / AROUND,
    );
  }
}
