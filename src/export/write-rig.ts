import { Body3d } from "../body/solid/thick-bones-3d.js";
import { Body } from "../body/thick-bones.js";
import { checkChoice, checkFields, checkPositive, refuse } from "../description/check-values.js";
import { printable, RigError } from "../description/errors.js";
import type { Written } from "../formats/writing.js";
import type { Rig } from "../rig/rig.js";
import { bodyAsSkin, posedSurfaces, withPlainMeshes } from "./meshes.js";
import { snapshotOf } from "./snapshot.js";

export interface WriteOptions {
  /**
   * From `thickBones` or `thickBones3d`. A `.rig.json` keeps its descriptors. An OBJ gets its mesh, and so does a GLB,
   * where a solid body replaces the rig's own meshes.
   */
  readonly body?: Body | Body3d;
  /** The rate for motion that has to be sampled. Default: the clip's own. */
  readonly fps?: number;
}

/** Each writer loads only when it is needed, after the rig has been read. */
const WRITERS = {
  "rig.json": async (rig: Rig, options: WriteOptions): Promise<Written> => {
    const { description } = snapshotOf(rig, options);
    const { writeRigJson } = await import("../formats/rig-json/rig-json.js");
    return { bytes: new TextEncoder().encode(writeRigJson(description)), warnings: [] };
  },
  bvh: async (rig: Rig, options: WriteOptions) => {
    const snapshot = snapshotOf(rig, options);
    return (await import("../formats/bvh/write-bvh.js")).writeBvh(snapshot);
  },
  glb: async (rig: Rig, options: WriteOptions) => {
    const snapshot = snapshotOf(rig, options);
    const isMeshed = options.body instanceof Body3d || snapshot.model.meshes.length === 0;
    const body = options.body && isMeshed ? bodyAsSkin(options.body) : undefined;
    const model = withPlainMeshes(snapshot.model, body !== undefined);
    return (await import("../formats/gltf/write-glb.js")).writeGlb({ ...snapshot, model }, body);
  },
  xml: async (rig: Rig, options: WriteOptions) => {
    const snapshot = snapshotOf(rig, options);
    return (await import("../formats/virchor/write-virchor.js")).writeVirChor(snapshot);
  },
  obj: async (rig: Rig, { body }: WriteOptions) => {
    const surfaces = posedSurfaces(rig, body);
    return (await import("../formats/obj/write-obj.js")).writeObj(surfaces, rig.core.model);
  },
};

/** Named by their extensions. `xml` is VirChor's. */
export type WriteFormat = keyof typeof WRITERS;
export const WRITE_FORMATS = Object.keys(WRITERS) as WriteFormat[];

/** Writes a rig as it is at the call, edits included. What the format cannot hold is named in `warnings`. */
export async function writeRig(rig: Rig, format: WriteFormat, options: WriteOptions = {}): Promise<Written> {
  const write = WRITERS[checkChoice(format, WRITE_FORMATS, "the format")];
  const { body, fps } = checkFields(options, ["body", "fps"], "the writing options");
  if (body !== undefined) checkOwnBody(rig, body);
  if (fps !== undefined) checkPositive(fps, "fps");
  const { bytes, warnings } = await write(rig, options);
  return { bytes, warnings: warnings.map(printable) };
}

function checkOwnBody(rig: Rig, body: unknown): void {
  if (!(body instanceof Body || body instanceof Body3d))
    refuse("the body to write", "from thickBones or thickBones3d", body);
  if (body.rig !== rig) throw new RigError("the body to write belongs to another rig");
}
