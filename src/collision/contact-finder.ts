import type { Limb } from "../anatomy/limbs.js";
import { radiusOf } from "../body/solid/capsule.js";
import type { Body3d } from "../body/solid/thick-bones-3d.js";
import type { Body } from "../body/thick-bones.js";
import { checkNumber } from "../description/check-values.js";
import type { Overlap } from "../math/polygons.js";
import type { Vec3 } from "../math/vector.js";
import { sameData } from "../stream/same-data.js";
import { Stream } from "../stream/stream.js";
import type { Kind } from "./colliders.js";
import { areNeighbours } from "./neighbours.js";
import { meetingPairs } from "./sweep.js";

/** A bone, with its body's place in the list that was given. */
export interface ContactSide {
  readonly body: number;
  readonly bone: string;
}

/** The normal points from `b` toward `a`. */
export interface Contact<Vector = Vec3> extends Overlap<Vector> {
  readonly a: ContactSide;
  /** Null for the ground. */
  readonly b: ContactSide | null;
}

export interface ContactOptions {
  /** Its height along the up axis, or a stream of that. Default: no ground. */
  readonly ground?: number | Stream<number>;
  /** Whether the bones of one body touch each other. Neighbours never do. Default true. */
  readonly within?: boolean;
}

interface Collider {
  readonly body: number;
  readonly limb: Limb;
  readonly radius: number;
  readonly shape$: Stream<unknown>;
}

/** The contacts among the bones that some bodies have at one moment. An edit of a tree needs a new one. */
export class ContactFinder<Vector> extends Stream<readonly Contact<Vector>[]> {
  private readonly colliders: readonly Collider[];
  /** A pair in which neither shape has changed is not tested again. */
  private tested = new Map<number, { shapes: [unknown, unknown]; contact: Contact<Vector> | null }>();

  constructor(
    private readonly kind: Kind<Body | Body3d, unknown, Vector>,
    private readonly bodies: readonly (Body | Body3d)[],
    private readonly options: ContactOptions,
    private readonly work: { pairs: number },
  ) {
    const colliders = bodies.flatMap((body, place) =>
      body.limbs.map((limb) => ({
        body: place,
        limb,
        radius: radiusOf(limb, body.inputs) * limb.rest.length,
        shape$: kind.shapeOf(body, limb),
      })),
    );
    const { ground } = options;
    super(null, sameData, [...colliders.map(({ shape$ }) => shape$), ...(ground instanceof Stream ? [ground] : [])]);
    this.colliders = colliders;
  }

  compute(values: readonly unknown[]): Contact<Vector>[] {
    const { kind, colliders, options } = this;
    const tested: typeof this.tested = new Map();
    for (const [i, j] of meetingPairs(colliders.map((_, i) => kind.boxOf(values[i])))) {
      const [a, b, key] = [colliders[i], colliders[j], i * colliders.length + j];
      if (a.body === b.body && (options.within === false || areNeighbours(a.limb, b.limb, a.radius + b.radius)))
        continue;
      const known = this.tested.get(key);
      if (known && known.shapes[0] === values[i] && known.shapes[1] === values[j]) {
        tested.set(key, known);
        continue;
      }
      this.work.pairs++;
      const overlap = kind.overlap(values[i], values[j]);
      tested.set(key, {
        shapes: [values[i], values[j]],
        contact: overlap && { a: sideOf(a), b: sideOf(b), ...overlap },
      });
    }
    this.tested = tested;
    const contacts = [...tested.values()].flatMap(({ contact }) => contact ?? []);
    if (options.ground === undefined) return contacts;
    const level = checkNumber(options.ground instanceof Stream ? values.at(-1) : options.ground, "the ground");
    const grounded = colliders.flatMap((collider, i) => {
      const overlap = kind.onGround(this.bodies[collider.body], values[i], level);
      return overlap ? [{ a: sideOf(collider), b: null, ...overlap }] : [];
    });
    return [...contacts, ...grounded];
  }
}

function sideOf({ body, limb }: Collider): ContactSide {
  return { body, bone: limb.name };
}
