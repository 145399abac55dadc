// The local transform that each node should have, worked out from a rig's inputs alone, in three.js's maths.
// It follows the order that docs/posing.md gives, and shares no code with the library.

import { MathUtils, Quaternion, Vector3 } from "three";

const IDENTITY = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
const { clamp, degToRad, lerp } = MathUtils;
const vector = (numbers) => new Vector3(...numbers);
const quaternion = (numbers) => new Quaternion(...numbers);
const turn = (axis, radians) => new Quaternion().setFromAxisAngle(vector(axis).normalize(), radians);
const slerp = (a, b, share) => quaternion(a).slerp(quaternion(b), share).normalize().toArray();
const mix = (a, b, share) => a.map((own, i) => lerp(own, b[i], share));

/** Each clip lasts one second, and has two keys. */
function sampled(node, clip, time) {
  const keys = node.keys?.[clip];
  const share = clamp(time, 0, 1);
  return {
    ...IDENTITY,
    ...node.rest,
    ...(keys?.rotation && { rotation: slerp(...keys.rotation, share) }),
    ...(keys?.position && { position: mix(...keys.position, share) }),
  };
}

function blended(under, over, weight) {
  const { position, rotation, scale } = { ...under, ...over };
  return {
    position: mix(under.position, position, weight),
    rotation: slerp(under.rotation, rotation, weight),
    scale: mix(under.scale, scale, weight),
  };
}

function added(under, reference, changed, weight) {
  const { position, rotation, scale } = { ...reference, ...changed };
  const change = quaternion(reference.rotation).invert().multiply(quaternion(rotation));
  return {
    position: under.position.map((own, i) => own + weight * (position[i] - reference.position[i])),
    rotation: quaternion(under.rotation)
      .multiply(quaternion(slerp(IDENTITY.rotation, change.toArray(), weight)))
      .toArray(),
    scale: under.scale.map((own, i) => own * (reference.scale[i] ? lerp(1, scale[i] / reference.scale[i], weight) : 1)),
  };
}

function weightOf({ weight, mask, fadeIn }, state, i) {
  let covered = mask === undefined;
  for (let above = i; above !== null; above = state.nodes[above].parent) covered ||= above === mask;
  return covered ? weight * (fadeIn ? clamp(state.time / fadeIn, 0, 1) : 1) : 0;
}

function layered(start, layers, state, i) {
  const node = state.nodes[i];
  return layers.reduce((under, layer) => {
    const weight = weightOf(layer, state, i);
    const own = layer.pose
      ? layer.pose.node === i
        ? layer.pose.edit
        : {}
      : sampled(node, layer.clip, state.time - layer.begin);
    return layer.additive ? added(under, sampled(node, layer.clip, 0), own, weight) : blended(under, own, weight);
  }, start);
}

/** Each node with a `joint` has a control of its own, from -60 to 60, which the first clip may move. */
function controlValue(state, i) {
  const { joint, value } = state.nodes[i];
  const scripted = (clip, time) => (clip === "walk" && joint.curve ? lerp(...joint.curve, clamp(time, 0, 1)) : 0);
  const asked = state.layers
    .filter(({ pose }) => !pose)
    .reduce(
      (under, layer) =>
        under +
        weightOf(layer, state, i) *
          (scripted(layer.clip, state.time - layer.begin) - (layer.additive ? scripted(layer.clip, 0) : under)),
      scripted(state.clip, state.time),
    );
  return clamp(value ?? asked, -60, 60);
}

/** A joint slides, turns, or both in that order. It does not turn here under an uneven scale, which would shear. */
function stepped({ position, rotation, scale }, { axis, slides, turns }, value) {
  const offset = vector(axis).multiplyScalar(slides ? value : 0);
  return {
    position: offset.multiply(vector(scale)).applyQuaternion(quaternion(rotation)).add(vector(position)).toArray(),
    rotation: quaternion(rotation)
      .multiply(turn(axis, turns ? degToRad(value) : 0))
      .toArray(),
    scale,
  };
}

/** The swing is the shortest turn that tilts the axis as the rotation does, and the twist is what is left. */
function limited(rotation, rest, { axis, min, max, swing: widest }) {
  const pin = vector(axis).normalize();
  const change = quaternion(rest).invert().multiply(quaternion(rotation));
  const tilted = pin.clone().applyQuaternion(change);
  const [across, tilt] = [pin.clone().cross(tilted).toArray(), pin.angleTo(tilted)];
  const twist = (tilt > 1e-6 ? turn(across, -tilt) : new Quaternion()).multiply(change);
  const middle = degToRad(min + max) / 2;
  const angle = 2 * Math.atan2(new Vector3(twist.x, twist.y, twist.z).dot(pin), twist.w) - middle;
  const allowed = clamp(middle + Math.atan2(Math.sin(angle), Math.cos(angle)), degToRad(min), degToRad(max));
  return quaternion(rest)
    .multiply(tilt > 1e-6 ? turn(across, Math.min(tilt, degToRad(widest))) : new Quaternion())
    .multiply(turn(axis, allowed))
    .toArray();
}

export function expectedLocal(state, i) {
  const node = state.nodes[i];
  const { joint, held, limit } = node;
  const [clips, poses] = [false, true].map((isPose) => state.layers.filter(({ pose }) => Boolean(pose) === isPose));
  let local = layered(sampled(node, state.clip, state.time), joint ? clips : state.layers, state, i);
  if (joint) local = layered(stepped(local, joint, controlValue(state, i)), poses, state, i);
  local = { ...local, ...held };
  return limit ? { ...local, rotation: limited(local.rotation, sampled(node).rotation, limit) } : local;
}
