import { checkBody } from "../description/check-body.js";
import { checkFinish } from "../description/check-finish.js";
import type { AllSides, BodyDescription, Descriptor } from "../description/description.js";
import type { View } from "../math/view.js";
import type { Rig } from "../rig/rig.js";

const DEFAULT_MITRE = 3;

export interface BodySettings extends Pick<BodyDescription, "mitre" | "chains"> {
  readonly view: View;
  readonly mitreLimit: number;
  /** What was given, by the bone's index. */
  readonly descriptors: ReadonlyMap<number, Partial<AllSides<readonly Descriptor[]>>>;
  readonly distances: ReadonlyMap<number, Partial<AllSides<number>>>;
}

/** `given` goes over the body that the rig's description has, side by side. */
export function bodySettings(rig: Rig, given: BodyDescription): BodySettings {
  const [stored, own] = [checkFinish(rig.core.model), checkBody(given)];
  const { view = "front", mitre = false, chains } = { ...stored, ...own };
  const byBone = <T extends object>(...lists: (Readonly<Record<string, T>> | undefined)[]): Map<number, T> => {
    const merged = new Map<number, T>();
    for (const [name, sides] of lists.flatMap((list) => Object.entries(list ?? {}))) {
      const { index } = rig.bone(name);
      merged.set(index, { ...merged.get(index), ...sides });
    }
    return merged;
  };
  return {
    view,
    mitre,
    chains,
    mitreLimit: typeof mitre === "number" ? mitre : mitre ? DEFAULT_MITRE : 1,
    descriptors: byBone(stored.bones, own.bones),
    distances: byBone(stored.joints, own.joints),
  };
}

export function namedByBone<T>(rig: Rig, valueOf: (bone: number) => T): Record<string, T> {
  return Object.fromEntries(rig.bones.map(({ name, index }) => [name, valueOf(index)]));
}
