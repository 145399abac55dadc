import { checkDescriptors, checkDistance, checkSides, type Check } from "../description/check-body.js";
import type { AllSides, BodyDescription, Descriptor } from "../description/description.js";
import { show } from "../description/errors.js";
import type { Model } from "../description/model.js";
import { memoised } from "../math/memoised.js";
import type { Bone } from "../rig/bone.js";
import type { Rig } from "../rig/rig.js";
import { Cell, Input } from "../stream/input.js";
import { shorterOf, type Lifespan } from "../stream/lifetime.js";
import { sameData } from "../stream/same-data.js";
import type { Stream } from "../stream/stream.js";
import type { BoneShape } from "./initial-shape.js";
import type { Flesh } from "./solid/capsule.js";

type SomeSides<T> = Partial<AllSides<T>>;

/** Descriptors or joint distances, as a body keeps them. */
interface SettingKind<T> {
  /** What they belong to, in a message: "bone" or "joint". */
  readonly owner: string;
  readonly check: Check<T>;
  /** What the bone at an index of the present tree starts with. */
  readonly initial: (bone: number) => AllSides<T>;
  readonly changed?: () => void;
}

/**
 * One bone's descriptors or distances. What the user has set stays with the bone through edits of the tree. The sides
 * that are not set follow the default body, which depends on the whole skeleton.
 */
export class BoneSettings<T> extends Input<AllSides<T>, SomeSides<T>> {
  /** It ends with the body, or when the bone is removed. */
  declare readonly lifetime: Lifespan;
  private readonly edits: Cell<SomeSides<T>>;
  /** Kept for when the bone has been removed. */
  private initial: AllSides<T>;

  constructor(
    body: Lifespan,
    model$: Stream<Model>,
    private readonly bone: Bone,
    private readonly kind: SettingKind<T>,
  ) {
    const lifetime = shorterOf(bone.member, body);
    const edits = new Cell<SomeSides<T>>(
      lifetime,
      {},
      {
        check: (edit) => checkSides(edit, kind.check, `${kind.owner} ${show(bone.name)}`),
        merge: (sides, edit) => ({ ...sides, ...edit }),
        equals: sameData,
        changed: kind.changed,
      },
    );
    super(lifetime, sameData, [edits, model$]);
    this.edits = edits;
    this.initial = kind.initial(bone.index);
  }

  set(edit: SomeSides<T>): void {
    this.edits.set(edit);
  }

  compute([edits]: readonly [SomeSides<T>, Model]): AllSides<T> {
    if (this.bone.index >= 0) this.initial = this.kind.initial(this.bone.index);
    return { ...this.initial, ...edits };
  }
}

/** The inputs of a flat or a solid body. Each is made when it is first asked for, and lasts as long as its bone. */
export class BodyInputs implements Flesh {
  readonly descriptorsOf: (bone: Bone) => BoneSettings<readonly Descriptor[]>;
  readonly distancesOf: (bone: Bone) => BoneSettings<number>;

  /** `initial` takes a bone's index in the present tree. `changed` hears of each bone whose inputs are set. */
  constructor(
    private readonly rig: Rig,
    lifetime: Lifespan,
    initial: (bone: number) => BoneShape,
    changed?: (bone: Bone) => void,
  ) {
    const inputsOf = <T>(kind: SettingKind<T>): ((bone: Bone) => BoneSettings<T>) =>
      memoised(
        (bone) => new BoneSettings(lifetime, rig.core.model$, bone, { ...kind, changed: () => changed?.(bone) }),
      );
    this.descriptorsOf = inputsOf({ owner: "bone", check: checkDescriptors, initial: (i) => initial(i).descriptors });
    this.distancesOf = inputsOf({ owner: "joint", check: checkDistance, initial: (i) => initial(i).distances });
  }

  readonly descriptors = (bone: number): AllSides<readonly Descriptor[]> =>
    this.descriptorsOf(this.rig.bones[bone]).value;
  readonly distances = (bone: number): AllSides<number> => this.distancesOf(this.rig.bones[bone]).value;

  /** Every bone's, by name. */
  describe(): Pick<BodyDescription, "bones" | "joints"> {
    const named = <T>(valueOf: (bone: number) => T): Record<string, T> =>
      Object.fromEntries(this.rig.bones.map(({ name, index }) => [name, valueOf(index)]));
    return { bones: named(this.descriptors), joints: named(this.distances) };
  }
}
