import type { Limb } from "../../anatomy/limbs.js";
import { checkDescriptors, checkDistance, type Check } from "../../description/check-body.js";
import { checkDirection, checkFields, checkVector, refuse } from "../../description/check-values.js";
import type { AllSides, BodyDescription, Descriptor, VectorLike } from "../../description/description.js";
import { RigError, show } from "../../description/errors.js";
import type { Model } from "../../description/model.js";
import type { Capsule } from "../../math/capsules.js";
import { castRay, windingNumber, type Hit } from "../../math/ray.js";
import { countUpTo } from "../../math/sorted.js";
import { add, scaled } from "../../math/vector.js";
import { viewPlane, type View } from "../../math/view.js";
import type { Rig } from "../../rig/rig.js";
import { limbsOf } from "../../runtime/rest-limbs.js";
import { LiveMesh } from "../../skin/live-mesh.js";
import { Derived } from "../../stream/derive.js";
import type { Input } from "../../stream/input.js";
import { Lifetime } from "../../stream/lifetime.js";
import { Pulse } from "../../stream/pulse.js";
import { sameData } from "../../stream/same-data.js";
import type { Stream } from "../../stream/stream.js";
import { bodySettings, namedByBone } from "../body-settings.js";
import { PLAIN_SHAPE } from "../initial-shape.js";
import { layOut } from "../layout.js";
import { sidesCell } from "../sided-input.js";
import { capsuleOf, type Flesh } from "./capsule.js";
import { defaultShapes } from "./default-shape.js";
import { restFrames } from "./rest-frames.js";
import { Solid, type SolidShape } from "./solid.js";
import type { Armature } from "./topology.js";

/**
 * Options go over the body that the rig's description has, if any. `view` says which way the skeleton's start faces.
 */
export type Body3dOptions = Omit<BodyDescription, "chains">;

type SidesInput<T> = Input<AllSides<T>, Partial<AllSides<T>>>;

/** A rig's solid thick-bone body, and the stream of its closed mesh. */
export class Body3d extends LiveMesh {
  /** @internal */
  readonly armature: Armature;
  /** @internal */
  readonly shape: SolidShape;
  /** @internal */
  readonly limbs: readonly Limb[];
  /** @internal */
  readonly flesh: Flesh;
  private readonly solid: Solid;
  private limbOf: Map<number, Limb> | null = null;
  private readonly settings: Body3dOptions;
  private readonly descriptors: SidesInput<readonly Descriptor[]>[];
  private readonly distances: SidesInput<number>[];

  /** @internal */
  constructor(
    readonly rig: Rig,
    options: Body3dOptions,
  ) {
    const given = bodySettings(rig, checkFields(options, ["bones", "joints", "view", "mitre"], "the body's options"));
    const armature = armatureOf(rig.core.model, given.view);
    const defaults = defaultShapes(armature, given.descriptors);
    const initial = <Part extends "descriptors" | "distances">(part: Part): SolidShape[Part] =>
      rig.bones.map(({ index }) => ({
        ...(defaults.get(index) ?? PLAIN_SHAPE)[part],
        ...given[part].get(index),
      })) as SolidShape[Part];
    const shape = {
      descriptors: initial("descriptors"),
      distances: initial("distances"),
      mitreLimit: given.mitreLimit,
    };
    const solid = new Solid(armature, shape, rig.core.pose);
    const lifetime = new Lifetime(rig.lifetime);
    const reshaped$ = new Pulse(lifetime);
    super(lifetime, [rig.core.changes$, reshaped$], solid);

    const cells = <T>(values: AllSides<T>[], check: Check<T>, kind: string): SidesInput<T>[] =>
      rig.bones.map(({ index, name }) =>
        sidesCell(lifetime, values[index], check, `${kind} ${show(name)}`, (sides) => {
          values[index] = sides;
          solid.reshape(index);
          reshaped$.fire();
        }),
      );
    this.descriptors = cells(shape.descriptors, checkDescriptors, "bone");
    this.distances = cells(shape.distances, checkDistance, "joint");
    this.settings = { view: given.view, mitre: given.mitre };
    this.armature = armature;
    this.limbs = armature.limbs;
    this.flesh = { descriptors: (bone) => shape.descriptors[bone], distances: (bone) => shape.distances[bone] };
    this.shape = shape;
    this.solid = solid;
  }

  /** The bone's descriptors, on its left, right, front and back. */
  bone(name: string): SidesInput<readonly Descriptor[]> {
    return this.descriptors[this.rig.bone(name).index];
  }

  /** The distances where that bone meets its parent, as fractions of the two bones' mean length. */
  joint(name: string): SidesInput<number> {
    return this.distances[this.rig.bone(name).index];
  }

  /** The capsule that stands for a bone in contacts. Null for a bone that has no flesh. */
  capsule(name: string): Stream<Capsule | null> {
    const bone = this.rig.bone(name);
    const limb = (this.limbOf ??= new Map(this.limbs.map((own) => [own.bone, own]))).get(bone.index);
    const joints = limb ? [limb, ...limb.children].map((near) => this.distances[near.bone]) : [];
    return new Derived(
      this.lifetime,
      [bone, this.descriptors[bone.index], ...joints],
      ([pose]) => (limb ? capsuleOf(limb, pose, this.flesh) : null),
      sameData,
    );
  }

  /** The runs of vertices that have been rewritten since a value of `revision$`, in order. */
  changedSince(revision: number): { start: number; count: number }[] {
    this.solid.update();
    const runs: { start: number; count: number }[] = [];
    for (const { start, count, writtenAt } of [...this.solid.topology.tubes, ...this.solid.topology.joints]) {
      if (writtenAt <= revision) continue;
      const last = runs.at(-1);
      if (last && last.start + last.count === start) last.count += count;
      else runs.push({ start, count });
    }
    return runs;
  }

  contains(point: VectorLike): boolean {
    const { positions, indices } = this.buffers().primitives[0];
    return windingNumber(checkVector(point, "a point"), positions, indices!) !== 0;
  }

  /** Where a ray first meets the surface, or null. */
  pick(origin: VectorLike, direction: VectorLike): Hit | null {
    const ray = {
      origin: checkVector(origin, "a ray's origin"),
      direction: checkDirection(direction, "a ray's direction"),
    };
    const { positions, indices } = this.buffers().primitives[0];
    const hit = castRay(ray, positions, indices);
    if (!hit) return null;
    const { tubes, firstIndices } = this.solid.topology;
    const { name } = tubes[countUpTo(firstIndices, hit.corner, (first) => first) - 1].frame.bone;
    return {
      bone: name,
      point: add(ray.origin, scaled(ray.direction, hit.distance)),
      normal: hit.normal,
      distance: hit.distance,
    };
  }

  /** @internal What `thickBones3d` needs to make this body again. */
  describe(): BodyDescription {
    const { rig, shape } = this;
    return {
      bones: namedByBone(rig, (bone) => shape.descriptors[bone]),
      joints: namedByBone(rig, (bone) => shape.distances[bone]),
      ...this.settings,
    };
  }
}

/** Checks a body that was passed as an option beside its rig. */
export function ownBody(rig: Rig, body: unknown): Body3d {
  if (!(body instanceof Body3d)) refuse("the body", "from thickBones3d", body);
  if (body.rig !== rig) throw new RigError("the body belongs to another rig");
  return body;
}

export function armatureOf(model: Model, view: View): Armature {
  const limbs = limbsOf(model);
  const frames = restFrames(limbs, viewPlane(view, model.up).toward);
  const { wedges } = layOut(
    limbs,
    (fork) => frames.planes.get(fork)!,
    () => true,
  );
  return { model, limbs, wedges, ...frames };
}

/** Gives a rig a solid body: rings of descriptors round each bone, joined through the bisecting plane of each joint. */
export function thickBones3d(rig: Rig, options: Body3dOptions = {}): Body3d {
  return new Body3d(rig, options);
}
