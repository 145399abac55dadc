import { Body3d } from "../body/solid/thick-bones-3d.js";
import { Body } from "../body/thick-bones.js";
import { checkChoice, checkFields, checkPositive, refuse } from "../description/check-values.js";
import { printable, RigError } from "../description/errors.js";
import { OUTPUTS, type WriteFormat } from "../formats/catalog.js";
import type { Writer, WriterInputs } from "../formats/format.js";
import type { Written } from "../formats/writing.js";
import type { Rig } from "../rig/rig.js";
import { posedSurfaces, skinnedParts } from "./meshes.js";
import { snapshotOf } from "./snapshot.js";

export interface WriteOptions {
  /**
   * From `thickBones` or `thickBones3d`. A `.rig.json` keeps its descriptors. An OBJ gets its mesh, and so does a GLB,
   * where a solid body replaces the rig's own meshes. Where only some of a rig and those mounted on it have meshes,
   * a GLB gets a body for the others by default; false leaves that out.
   */
  readonly body?: Body | Body3d | false;
  /** The rate for motion that has to be sampled. Default: the clip's own. */
  readonly fps?: number;
}

/** Makes each view of a rig that a writer can ask for. */
const INPUTS: { [Kind in keyof WriterInputs]: (rig: Rig, options: WriteOptions) => WriterInputs[Kind] } = {
  snapshot: (rig, { body, fps }) => snapshotOf(rig, { body: body || undefined, fps }),
  skinned(rig, options) {
    const snapshot = INPUTS.snapshot(rig, options);
    const { model, body } = skinnedParts(rig, snapshot.model, options.body);
    return { snapshot: { ...snapshot, model }, body };
  },
  posed: (rig, { body }) => ({ surfaces: posedSurfaces(rig, body || undefined), model: rig.core.model }),
};

/** Writes a rig as it is at the call, edits included. What the format cannot hold is named in `warnings`. */
export async function writeRig(rig: Rig, format: WriteFormat, options: WriteOptions = {}): Promise<Written> {
  const extensions = OUTPUTS.map(({ extension }) => extension);
  const { writer } = OUTPUTS[extensions.indexOf(checkChoice(format, extensions, "the format"))];
  const { body, fps } = checkFields(options, ["body", "fps"], "the writing options");
  if (body !== undefined && body !== false) checkOwnBody(rig, body);
  if (fps !== undefined) checkPositive(fps, "fps");
  const { bytes, warnings } = await runWriter(writer, rig, options);
  return { bytes, warnings: warnings.map(printable) };
}

/** The input is made before the writer's code loads, so that an edit made in the meantime is not written. */
function runWriter<Kind extends keyof WriterInputs>(
  writer: Writer<Kind>,
  rig: Rig,
  options: WriteOptions,
): Promise<Written> {
  return writer.write(INPUTS[writer.input](rig, options));
}

function checkOwnBody(rig: Rig, body: unknown): void {
  if (!(body instanceof Body || body instanceof Body3d))
    refuse("the body to write", "from thickBones or thickBones3d", body);
  if (body.rig !== rig) throw new RigError("the body to write belongs to another rig");
}
