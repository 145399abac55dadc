import { concatMap, defer, type Observable } from "rxjs";
import { Body3d } from "../body/solid/thick-bones-3d.js";
import { Body } from "../body/thick-bones.js";
import { checkBoolean, checkFields, checkNumber, refuse } from "../description/check-values.js";
import { RigError } from "../description/errors.js";
import type { Vec2, Vec3 } from "../math/vector.js";
import { Derived } from "../stream/derive.js";
import { sameData } from "../stream/same-data.js";
import type { Signal } from "../stream/signal.js";
import { Stream } from "../stream/stream.js";
import { FLAT, SOLID, type Kind } from "./colliders.js";
import { ContactFinder, type Contact, type ContactOptions } from "./contact-finder.js";

export type { Contact, ContactOptions };

/** An `end` repeats the contact as it last was. */
export interface ContactEvent<Vector = Vec3> extends Contact<Vector> {
  readonly type: "begin" | "end";
}

/** The stream of all contacts there are now. It ends when all its bodies have. */
export class Contacts<Vector = Vec3> extends Stream<readonly Contact<Vector>[]> {
  /** A subscriber first gets a `begin` for each contact that there already is. In one commit, ends come first. */
  readonly events$: Observable<ContactEvent<Vector>>;
  /** How many pairs of bones have passed the broad phase and been tested. */
  readonly work: { pairs: number };

  /** @internal */
  constructor(kind: Kind<Body | Body3d, unknown, Vector>, bodies: readonly (Body | Body3d)[], options: ContactOptions) {
    const work = { pairs: 0 };
    const models = bodies.map(({ lifetime, rig }) => new Derived(lifetime, [rig.core.model$], ([model]) => model));
    super(null, sameData, [new Derived(null, models, () => new ContactFinder(kind, bodies, options, work))]);
    this.work = work;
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
  choose(finder: ContactFinder<Vector>): Signal<unknown> {
    return finder.signal;
  }

  /** @internal */
  compute([, contacts]: readonly [unknown, readonly Contact<Vector>[]]): readonly Contact<Vector>[] {
    return contacts;
  }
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
  return new Contacts(kind, bodies, { ground, within: checkBoolean(within, "within") });
}
