import type * as RapierModule from "@dimforge/rapier3d-compat";
import { normalise, type Quat } from "../math/quaternion.js";
import type { Vec3 } from "../math/vector.js";

export type Rapier = typeof RapierModule;
export type RigidBody = RapierModule.RigidBody;
export type World = RapierModule.World;

let loading: Promise<Rapier> | undefined;

/** Rapier is large, so it is an optional peer that loads on first use. */
export function loadRapier(): Promise<Rapier> {
  return (loading ??= import("@dimforge/rapier3d-compat").then(
    async (rapier) => (await rapier.init(), rapier),
    (cause: unknown) => {
      loading = undefined;
      throw new Error("a ragdoll needs the Rapier physics engine: npm install @dimforge/rapier3d-compat", { cause });
    },
  ));
}

export const xyz = ([x, y, z]: Vec3): RapierModule.Vector => ({ x, y, z });
export const xyzw = ([x, y, z, w]: Quat): RapierModule.Rotation => ({ x, y, z, w });
export const vectorOf = ({ x, y, z }: RapierModule.Vector): Vec3 => [x, y, z];
export const quaternionOf = ({ x, y, z, w }: RapierModule.Rotation): Quat => normalise([x, y, z, w]);
