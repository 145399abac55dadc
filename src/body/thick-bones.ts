import { anatomyOf } from "../anatomy/anatomy.js";
import type { Limb } from "../anatomy/limbs.js";
import { BODY_FIELDS, checkDescriptors, checkDistance } from "../description/check-body.js";
import { checkDirection, checkFields, checkPoint } from "../description/check-values.js";
import type { BodyDescription, Descriptor, Sides, VectorLike } from "../description/description.js";
import { show } from "../description/errors.js";
import { encloses, firstCrossing } from "../math/polygons.js";
import type { Hit } from "../math/ray.js";
import type { Vec2 } from "../math/vector.js";
import { viewPlane, type View, type ViewPlane } from "../math/view.js";
import type { Bone } from "../rig/bone.js";
import type { Rig } from "../rig/rig.js";
import { limbsOf } from "../runtime/rest-limbs.js";
import { Derived } from "../stream/derive.js";
import { Lifetime } from "../stream/lifetime.js";
import { sameData } from "../stream/same-data.js";
import type { Stream } from "../stream/stream.js";
import { bodySettings, namedByBone } from "./body-settings.js";
import { bisectorPoint, flatten, openJoint, surfacePoint } from "./flat-geometry.js";
import { initialShapes, PLAIN_SHAPE } from "./initial-shape.js";
import { layOut, openingOf, spokeDirection, wedgeDistance, type Layout, type Step, type Wedge } from "./layout.js";
import { traceOutline, tracePiece, type Outline, type OutlineBone } from "./outline.js";
import { SidedInput, sidesCell, type SidesCell } from "./sided-input.js";
import type { Flesh } from "./solid/capsule.js";

/** A bone's surface points, one a descriptor. `set` takes descriptors. */
export type BoneSurface = SidedInput<readonly Vec2[], readonly Descriptor[]>;
/** The two bisector points at a bone's head. `set` takes distances, as fractions of the two bones' mean length. */
export type JointSurface = SidedInput<Vec2, number>;

/** Options go over the body that the rig's description has, if any. */
export interface BodyOptions extends BodyDescription {
  /** Called whenever a part is computed, to count or show the work. It must not write to an input. */
  readonly onCompute?: (part: "bone" | "joint" | "outline", name: string) => void;
}

/** A rig's flat thick-bone body. */
export class Body {
  readonly view: View;
  /** From the farthest to the nearest. */
  readonly outline$: Stream<readonly Outline[]>;
  /** @internal */
  readonly plane: ViewPlane;
  /** @internal */
  readonly limbs: readonly Limb[];
  /** @internal */
  readonly flesh: Flesh;
  private readonly wedges: Layout["wedges"];
  private readonly pieces: Stream<readonly Vec2[]>[] = [];
  private readonly lifetime: Lifetime;
  private readonly settings: BodyDescription;
  private readonly mitreLimit: number;
  private readonly onCompute: BodyOptions["onCompute"];
  private readonly distances: SidesCell<number>[];
  private readonly surfaces: BoneSurface[];
  private readonly joints: JointSurface[];

  /** @internal */
  constructor(
    readonly rig: Rig,
    options: BodyOptions,
  ) {
    const { onCompute, ...given } = checkFields(options, [...BODY_FIELDS, "onCompute"], "the body's options");
    const { view, mitre, chains: givenChains, mitreLimit, descriptors, distances } = bodySettings(rig, given);
    const chains = givenChains ?? (rig.dimensions === 3 || view !== "front");
    this.view = view;
    this.settings = { view, mitre, chains: givenChains };
    this.plane = viewPlane(view, rig.up);
    this.lifetime = new Lifetime(rig.lifetime);
    this.mitreLimit = mitreLimit;
    this.onCompute = onCompute;
    const limbs = (this.limbs = limbsOf(rig.core.model));
    const anatomy = anatomyOf(limbs);
    // From above, a standing figure's bones are seen end on, and the bisectors between them mean nothing.
    // Nor do they between a robot's links, whose short offsets zigzag.
    const boneByBone = (view === "top" && anatomy.trunk.size > 0) || (rig.controls.length > 0 && rig.dimensions === 3);
    const continuesChain = ({ parent, siblings }: Limb): boolean =>
      !boneByBone && parent !== null && siblings.length === 1 && !anatomy.girdles.has(parent);
    const layout = layOut(limbs, () => this.plane, chains ? continuesChain : () => true);
    const shapes = initialShapes(limbs, anatomy, layout, descriptors);

    this.distances = rig.bones.map(({ index, name }) => {
      const initial = { ...(shapes.get(index) ?? PLAIN_SHAPE).distances, ...distances.get(index) };
      return sidesCell(this.lifetime, initial, checkDistance, `joint ${show(name)}`);
    });
    this.surfaces = rig.bones.map((bone) =>
      this.surfaceOf(bone, { ...(shapes.get(bone.index) ?? PLAIN_SHAPE).descriptors, ...descriptors.get(bone.index) }),
    );
    this.joints = rig.bones.map((bone) => this.jointOf(bone, layout.wedges.get(bone.index)));
    this.wedges = layout.wedges;
    this.flesh = {
      descriptors: (bone) => this.surfaces[bone].settings$.value,
      distances: (bone) => this.distances[bone].value,
    };
    const partOf = new Map(limbs.map((limb) => [limb.bone, anatomy.parts.get(limb)!]));
    this.outline$ = new Derived(
      this.lifetime,
      layout.outlines.map((steps) => this.outlineOf(steps, partOf.get(steps[0].bone)!)),
      (outlines) => outlines.toSorted((a, b) => a.depth - b.depth),
      sameData,
    );
  }

  bone(name: string): BoneSurface {
    return this.surfaces[this.rig.bone(name).index];
  }

  /** Where that bone meets its parent. At the start of an outline, the points stand straight out from its head. */
  joint(name: string): JointSurface {
    return this.joints[this.rig.bone(name).index];
  }

  /** Whether a point of the view's plane is inside an outline, or on one. */
  contains(point: VectorLike): boolean {
    const checked = checkPoint(point, "a point");
    return this.outline$.value.some(({ points }) => encloses(points, checked));
  }

  /** Where a ray in the view's plane first meets a bone's flesh, or null. */
  pick(origin: VectorLike, direction: VectorLike): Hit<Vec2> | null {
    const from = checkPoint(origin, "a ray's origin");
    const [dx, dy] = checkDirection(checkPoint(direction, "a ray's direction"), "a ray's direction");
    const hits = this.limbs.flatMap((limb): Hit<Vec2>[] => {
      const hit = firstCrossing(this.pieceOf(limb).value, from, [dx, dy]);
      return hit
        ? [{ bone: limb.name, point: [from[0] + hit.distance * dx, from[1] + hit.distance * dy], ...hit }]
        : [];
    });
    return hits.sort((a, b) => a.distance - b.distance)[0] ?? null;
  }

  /** @internal One bone's share of the outline, cut off at the joint points. */
  pieceOf(limb: Limb): Stream<readonly Vec2[]> {
    const bones = [limb, ...limb.children].map(({ bone }) => this.rig.bones[bone]);
    return (this.pieces[limb.bone] ??= this.overBones(bones, (known) =>
      tracePiece(limb, this.wedges, known, this.plane),
    ));
  }

  /** Completes the body's streams. Disposing of the rig does too. */
  dispose(): void {
    this.lifetime.end();
  }

  /** @internal What `thickBones` needs to make this body again. */
  describe(): BodyDescription {
    const settingsOf = <T>(parts: readonly SidedInput<unknown, T>[]): Record<string, Sides<T>> =>
      namedByBone(this.rig, (bone) => parts[bone].settings$.value);
    return { bones: settingsOf(this.surfaces), joints: settingsOf(this.joints), ...this.settings };
  }

  private surfaceOf(bone: Bone, initial: Sides<readonly Descriptor[]>): BoneSurface {
    const descriptors = sidesCell(this.lifetime, initial, checkDescriptors, `bone ${show(bone.name)}`);
    return new SidedInput(this.lifetime, descriptors, [bone], () => {
      this.onCompute?.("bone", bone.name);
      const flat = flatten(bone.value, this.plane);
      const { left, right } = descriptors.value;
      return {
        left: left.map((descriptor) => surfacePoint(flat, "left", descriptor)),
        right: right.map((descriptor) => surfacePoint(flat, "right", descriptor)),
      };
    });
  }

  private jointOf(bone: Bone, wedges: Sides<Wedge> | undefined): JointSurface {
    const distances = this.distances[bone.index];
    const neighbours = wedges ? [wedges.left.to, wedges.right.from] : [];
    const sources = neighbours.flatMap(({ bone: other, isParent }) =>
      isParent ? [this.rig.bones[other]] : [this.rig.bones[other], this.distances[other]],
    );
    return new SidedInput(this.lifetime, distances, [bone, ...sources], () => {
      this.onCompute?.("joint", bone.name);
      if (!wedges) return openJoint(flatten(bone.value, this.plane), distances.value);
      return { left: this.pointIn(wedges.left), right: this.pointIn(wedges.right) };
    });
  }

  private pointIn(wedge: Wedge): Vec2 {
    const { from, to } = wedge;
    const [a, b] = [from, to].map(({ bone }) => flatten(this.rig.bones[bone].value, this.plane));
    const fraction = wedgeDistance(wedge, (bone) => this.distances[bone].value);
    const direction = spokeDirection(a.direction, from);
    const angle = openingOf(wedge, direction, spokeDirection(b.direction, to));
    const joint = from.isParent ? b.head : a.head;
    return bisectorPoint(joint, direction, angle, (fraction * (a.length + b.length)) / 2, this.mitreLimit);
  }

  private outlineOf(steps: readonly Step[], part: number): Stream<Outline> {
    const bones = [...new Set(steps.map(({ bone }) => this.rig.bones[bone]))];
    return this.overBones(bones, (known) => {
      this.onCompute?.("outline", bones[0].name);
      return { ...traceOutline(steps, known, this.plane), part };
    });
  }

  private overBones<T>(bones: readonly Bone[], trace: (known: ReadonlyMap<number, OutlineBone>) => T): Stream<T> {
    const { surfaces, joints } = this;
    const sources = bones.flatMap((bone) => [
      bone,
      surfaces[bone.index],
      surfaces[bone.index].settings$,
      joints[bone.index],
    ]);
    const entryOf = ({ index, name, value: pose }: Bone): [number, OutlineBone] => [
      index,
      {
        name,
        pose,
        descriptors: surfaces[index].settings$.value,
        surface: surfaces[index].value,
        joint: joints[index].value,
      },
    ];
    return new Derived(this.lifetime, sources, () => trace(new Map(bones.map(entryOf))), sameData);
  }
}

/** Gives a rig a flat body: descriptors round each bone, joined through the bisector of each joint. */
export function thickBones(rig: Rig, options: BodyOptions = {}): Body {
  return new Body(rig, options);
}
