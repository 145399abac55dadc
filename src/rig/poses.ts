import { checkMask, checkWholePose } from "../description/check-layers.js";
import {
  checkAt,
  checkBetween,
  checkEdit,
  checkFields,
  checkList,
  checkNumber,
  PROPERTIES,
} from "../description/check-values.js";
import type { LocalPose, Mask } from "../description/description.js";
import { RigError, show } from "../description/errors.js";
import { isControlled } from "../description/queries.js";
import { blend } from "../math/blend.js";
import { IDENTITY, unsigned, type Placement } from "../math/transform.js";
import { batch } from "../stream/commit.js";
import type { Rig } from "./rig.js";

/** The rig's pose now, as plain data. A node that only its controls move is left to them. */
export function capturePose(rig: Rig, options: { mask?: Mask } = {}): Required<LocalPose> {
  const { model, pose } = rig.core;
  const mask = checkAt({ file: rig.name }, () =>
    checkMask(checkFields(options, ["mask"], "the capture's options").mask, model),
  );
  const animated = new Set(model.clips.flatMap(({ tracks }) => tracks.map(({ node }) => node)));
  const covered = new Set(
    model.nodes.flatMap(({ steps }, node) => (mask[node] > 0 ? steps.map(({ control }) => control) : [])),
  );
  return {
    nodes: model.nodes.flatMap(({ name, interpolator }, node) => {
      const isOwn = !isControlled(model, node) || interpolator || animated.has(node);
      const { position, rotation, scale } = pose.local(node);
      const parts = isOwn ? { position, rotation, scale } : structuredClone(pose.imposed(node));
      return mask[node] > 0 && parts ? [{ name, ...parts }] : [];
    }),
    controls: rig.controls.flatMap(({ name, value, mimics }, control) =>
      mimics === null && (options.mask === undefined || covered.has(control)) ? [{ name, value }] : [],
    ),
  };
}

/** `weight` of the way from one pose to another, joint by joint. What only one of them has is kept as it is. */
export function blendPoses(a: LocalPose, b: LocalPose, weight: number): Required<LocalPose> {
  checkBetween(weight, 0, 1, "the weight");
  const [from, to] = [a, b].map((pose) => {
    const { nodes = [], controls = [] } = checkFields(pose, ["nodes", "controls"], "a pose");
    return {
      nodes: new Map(
        checkList(nodes, "a pose's nodes").map(({ name, ...edit }) => [name, checkEdit(edit, `node ${show(name)}`)]),
      ),
      controls: new Map(
        checkList(controls, "a pose's controls").map(({ name, value }) => [
          name,
          checkNumber(value, `the value of control ${show(name)}`),
        ]),
      ),
    };
  });
  return {
    nodes: [...new Map([...from.nodes, ...to.nodes])].map(([name, last]) => {
      const given: Partial<Placement> = { ...last, ...from.nodes.get(name) };
      const blended = blend({ ...IDENTITY, ...given }, last, weight);
      return {
        name,
        ...Object.fromEntries(PROPERTIES.filter((part) => given[part]).map((part) => [part, unsigned(blended[part])])),
      };
    }),
    controls: [...new Map([...from.controls, ...to.controls])].map(([name, last]) => ({
      name,
      value: (from.controls.get(name) ?? last) * (1 - weight) + last * weight,
    })),
  };
}

/** Sets every node and control that the pose lists, in one commit. They hold until they are released. */
export function applyPose(rig: Rig, pose: LocalPose): void {
  const checked = checkAt({ file: rig.name }, () => checkWholePose(pose, rig.core.model));
  const mimic = [...checked.controls.keys()]
    .map((control) => rig.controls[control])
    .find(({ mimics }) => mimics !== null);
  if (mimic) throw new RigError(`control ${show(mimic.name)} is read-only: it mimics ${show(mimic.mimics)}`);
  rig.core.hold(checked);
}

/** Releases every node and control, in one commit. */
export function releasePose(rig: Rig): void {
  batch(() => [...rig.nodes, ...rig.controls].forEach((input) => input.release()));
}
