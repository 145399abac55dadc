import { concatMap, defer, type Observable } from "rxjs";
import type { Limb } from "../anatomy/limbs.js";
import { radiusOf } from "../body/solid/capsule.js";
import { Body3d } from "../body/solid/thick-bones-3d.js";
import { Body } from "../body/thick-bones.js";
import { checkBoolean, checkFields, checkNumber, refuse } from "../description/check-values.js";
import { RigError } from "../description/errors.js";
import type { Overlap } from "../math/polygons.js";
import type { Vec2, Vec3 } from "../math/vector.js";
import { sameData } from "../stream/same-data.js";
import { Stream } from "../stream/stream.js";
import { FLAT, SOLID, type Kind } from "./colliders.js";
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

/** An `end` repeats the contact as it last was. */
export interface ContactEvent<Vector = Vec3> extends Contact<Vector> {
  readonly type: "begin" | "end";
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

/** The stream of all contacts there are now. It ends when all its bodies have. */
export class Contacts<Vector = Vec3> extends Stream<readonly Contact<Vector>[]> {
  /** A subscriber first gets a `begin` for each contact that there already is. In one commit, ends come first. */
  readonly events$: Observable<ContactEvent<Vector>>;
  /** How many pairs of bones have passed the broad phase and been tested. */
  readonly work = { pairs: 0 };
  /** A pair in which neither shape has changed is not tested again. */
  private tested = new Map<number, { shapes: [unknown, unknown]; contact: Contact<Vector> | null }>();

  /** @internal */
  constructor(
    private readonly kind: Kind<Body | Body3d, unknown, Vector>,
    private readonly bodies: readonly (Body | Body3d)[],
    private readonly colliders: readonly Collider[],
    private readonly options: ContactOptions,
  ) {
    const { ground } = options;
    super(null, sameData, [...colliders.map(({ shape$ }) => shape$), ...(ground instanceof Stream ? [ground] : [])]);
    this.events$ = defer(() => {
      let before = new Map<string, Contact<Vector>>();
      return this.pipe(
        concatMap((contacts) => {
          const [old, now] = [
            before,
            new Map(contacts.map((contact) => [JSON.stringify([contact.a, contact.b]), contact])),
          ];
          before = now;
          const only = (own: typeof now, other: typeof now, type: "begin" | "end"): ContactEvent<Vector>[] =>
            [...own].filter(([key]) => !other.has(key)).map(([, contact]) => ({ type, ...contact }));
          return [...only(old, now, "end"), ...only(now, old, "begin")];
        }),
      );
    });
  }

  /** @internal */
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

/**
 * Where bodies touch themselves, each other and the ground: solid ones by their capsules, flat ones by their outlines.
 */
export function contacts(bodies: Body3d | readonly Body3d[], options?: ContactOptions): Contacts;
export function contacts(bodies: Body | readonly Body[], options?: ContactOptions): Contacts<Vec2>;
export function contacts(
  given: Body | Body3d | readonly (Body | Body3d)[],
  options: ContactOptions = {},
): Contacts<unknown> {
  const bodies = [given].flat();
  const { ground, within = true } = checkFields(options, ["ground", "within"], "the contacts' options");
  const isSolid = bodies[0] instanceof Body3d;
  if (bodies.length === 0 || !bodies.every((body) => body instanceof (isSolid ? Body3d : Body)))
    refuse("the bodies", "all from thickBones, or all from thickBones3d", given);
  if (ground !== undefined) checkNumber(ground instanceof Stream ? ground.value : ground, "the ground");
  if (ground !== undefined && bodies.some((body) => body instanceof Body && body.view === "top"))
    throw new RigError("a body that is seen from the top has no ground");
  const kind: Kind<Body | Body3d, unknown, unknown> = isSolid ? SOLID : FLAT;
  const colliders = bodies.flatMap((body, place) =>
    body.limbs.map((limb) => ({
      body: place,
      limb,
      radius: radiusOf(limb, body.flesh) * limb.rest.length,
      shape$: kind.shapeOf(body, limb),
    })),
  );
  return new Contacts(kind, bodies, colliders, { ground, within: checkBoolean(within, "within") });
}
