import type { Keyframing } from "../clip/interpolate.js";
import { checkFinish } from "../description/check-finish.js";
import { CHANNELS } from "../description/check-nodes.js";
import type {
  BoneDescription,
  ClipDescription,
  ControlDescription,
  InterpolatorDescription,
  NodeDescription,
  PoseDescription,
  RigDescription,
  StepDescription,
} from "../description/description.js";
import type { ClipModel, InterpolatorModel, Model, StepModel } from "../description/model.js";
import { givenLength } from "../runtime/bone-length.js";
import type { Pose } from "../runtime/pose.js";
import type { RigState } from "./rig-state.js";

/** The description from which `createRig` makes a rig as it is now. What is at its default is left out. */
export function describe(state: RigState): RigDescription {
  const { model, pose } = state;
  const { nodes, bones, controls, clips, meshes, materials, textures, skins, up, upIsGuess, unit, copyright } = model;
  const body = checkFinish(model);
  return {
    up,
    upIsGuess: upIsGuess || undefined,
    unit: unit ?? undefined,
    copyright: copyright ?? undefined,
    nodes: [...nodes.keys()]
      .sort((a, b) => nodes[a].declaredAt - nodes[b].declaredAt)
      .map((node) => describeNode(pose, node)),
    bones: model.hasOwnBones ? bones.map((_, bone) => describeBone(model, bone)) : undefined,
    controls: unlessEmpty(controls.map((_, control) => describeControl(model, control))),
    clips: unlessEmpty(clips.map((clip) => describeClip(model, clip))),
    meshes: unlessEmpty(meshes),
    materials: unlessEmpty(materials),
    textures: unlessEmpty(textures),
    skins: unlessEmpty(skins),
    body: Object.keys(body).length > 0 ? body : undefined,
    pose: describePose(state),
  };
}

function unlessEmpty<T>(list: readonly T[]): readonly T[] | undefined {
  return list.length > 0 ? list : undefined;
}

function describeNode(pose: Pose, index: number): NodeDescription {
  const { nodes, controls } = pose.model;
  const {
    name,
    parent,
    steps,
    transformation,
    interpolator,
    point,
    mesh,
    skin,
    weights,
    textureSteps,
    tint,
    pointingVector,
  } = nodes[index];
  const { rest, keyframing, limit } = pose.editsOf(index);
  const describeStep = ({ type, axis, control, amount }: StepModel): StepDescription =>
    control === null ? { type, axis, amount } : { type, axis, control: controls[control].name };
  const channels = tint?.controls.flatMap((control, i): [string, string][] =>
    control === null ? [] : [[CHANNELS[i], controls[control].name]],
  );
  return {
    name,
    parent: nodes[parent]?.name,
    position: rest.position.some(Boolean) ? rest.position : undefined,
    rotation: rest.rotation[3] === 1 && !rest.rotation.slice(0, 3).some(Boolean) ? undefined : rest.rotation,
    scale: rest.scale.every((scale) => scale === 1) ? undefined : rest.scale,
    steps: unlessEmpty(steps.map(describeStep)),
    transformation: transformation ?? undefined,
    interpolator: interpolator && keyframing ? describeInterpolator(pose.model, interpolator, keyframing) : undefined,
    limit: limit ?? undefined,
    point: point ?? undefined,
    mesh: mesh ?? undefined,
    skin: skin ?? undefined,
    weights: unlessEmpty(weights),
    textureSteps: unlessEmpty(textureSteps.map(describeStep)),
    tint: tint ? { color: tint.color, ...Object.fromEntries(channels!) } : undefined,
    pointingVector: pointingVector ?? undefined,
  };
}

function describeInterpolator(
  { nodes }: Model,
  { id, keys, stepwise, follows }: InterpolatorModel,
  now: Keyframing,
): InterpolatorDescription {
  return {
    id,
    keys: now.keys.map((key, i) => ({ id: keys[i].id ?? undefined, ...key, weights: keys[i].weights ?? undefined })),
    ...(follows === null ? { schedule: now.schedule, stepwise } : { follows: nodes[follows].interpolator!.id }),
  };
}

function describeBone({ nodes, bones }: Model, index: number): BoneDescription {
  const { name, parent, node, joint, tail, vector, color, width } = bones[index];
  return {
    name,
    parent: bones[parent]?.name,
    node: nodes[node].name,
    joint: joint === node ? undefined : nodes[joint].name,
    ...(tail < 0 ? { vector } : { tail: nodes[tail].name }),
    color: color ?? undefined,
    width: width ?? undefined,
  };
}

function describeControl({ controls }: Model, index: number): ControlDescription {
  const { name, articulation, unit, min, max, initial, mimic } = controls[index];
  return {
    name,
    articulation: articulation ?? undefined,
    unit: unit ?? undefined,
    min: min === -Infinity ? undefined : min,
    max: max === Infinity ? undefined : max,
    ...(mimic ? { mimic: { ...mimic, control: controls[mimic.control].name } } : { initial }),
  };
}

function describeClip({ nodes, controls }: Model, { name, fps, start, tracks, moves }: ClipModel): ClipDescription {
  const curves = [...moves].flatMap(([control, own]) =>
    "times" in own ? [{ control: controls[control].name, ...own }] : [],
  );
  const shared = (tracks[0] ?? curves[0])?.times;
  return {
    name,
    fps,
    start,
    times: shared,
    tracks: tracks.map((track) => ({
      ...track,
      node: nodes[track.node].name,
      times: track.times === shared ? undefined : track.times,
    })),
    moves: unlessEmpty(
      [...moves].flatMap(([control, own]) =>
        "times" in own ? [] : own.map((move) => ({ control: controls[control].name, ...move })),
      ),
    ),
    curves: unlessEmpty(curves.map((curve) => ({ ...curve, times: curve.times === shared ? undefined : curve.times }))),
  };
}

/** What drivers give is kept as if it had been set. */
function describePose({ model, pose, time, clip, layers }: RigState): PoseDescription {
  const edits = model.nodes.map(({ name }, node) => ({ name, ...pose.editsOf(node) }));
  const given = <T>(
    named: readonly { name: string }[],
    valueOf: (index: number) => T | null | undefined,
  ): [string, T][] => named.flatMap(({ name }, i): [string, T][] => (valueOf(i) == null ? [] : [[name, valueOf(i)!]]));
  return {
    time: time.value,
    clip: clip.value,
    layers: unlessEmpty(layers.value.map(({ given }) => given)),
    controls: unlessEmpty(
      given(model.controls, (i) => pose.inputs.imposedValue(i)).map(([name, value]) => ({ name, value })),
    ),
    bones: unlessEmpty(given(model.bones, (i) => givenLength(pose, i)).map(([name, length]) => ({ name, length }))),
    nodes: unlessEmpty(given(model.nodes, (i) => pose.inputs.imposed(i)).map(([name, parts]) => ({ name, ...parts }))),
    started: unlessEmpty(edits.filter(({ keyframing }) => keyframing?.started).map(({ name }) => name)),
  };
}
