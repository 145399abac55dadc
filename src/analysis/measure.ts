import { checkList } from "../description/check-values.js";
import type { BonePose } from "../math/bone-pose.js";
import { turnBetween, type Quat } from "../math/quaternion.js";
import type { Transform } from "../math/transform.js";
import { angleBetween, cross, magnitude, type Vec3 } from "../math/vector.js";
import type { Bone } from "../rig/bone.js";
import type { RigNode } from "../rig/node.js";
import type { Rig } from "../rig/rig.js";
import { boneIn } from "../runtime/bone-pose.js";
import type { Pose } from "../runtime/pose.js";
import type { AnyStream } from "../stream/stream.js";

/** What to follow: a node's origin, a bone's tail. With neither list, every node. */
export interface Targets {
  readonly nodes?: readonly string[];
  readonly bones?: readonly string[];
}

/** One target at one time, in world space: a tidy row for Plot or a table. */
export interface Sample {
  readonly time: number;
  readonly name: string;
  readonly kind: "node" | "bone";
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly rotation: Quat;
  /**
   * The joint angle in degrees: the bend between the bone and its parent, 0 when straight, and signed in a 2D rig.
   * A node gives that of the bone that starts there. Where there is no such pair, it is the turn from the rest pose.
   */
  readonly angle: number;
  /** Lengths a second. Null where it is not known: in a calibration frame, and at a live trajectory's first sample. */
  readonly speed: number | null;
}

/** Measures one target in any pose of its rig. */
export interface Probe {
  /** What the measures depend on. */
  readonly sources: readonly AnyStream[];
  position(pose: Pose): Vec3;
  sample(pose: Pose, time: number, speed: number | null): Sample;
}

export function probesFor(rig: Rig, { nodes = [], bones = [] }: Targets): Probe[] {
  const starting = new Map<RigNode, Bone[]>();
  for (const bone of rig.bones) {
    if (!hasLength(rig, bone)) continue;
    // Two are enough to know that there is more than one.
    for (const node of new Set([bone.joint, bone.node]))
      starting.set(node, [bone, ...(starting.get(node) ?? [])].slice(0, 2));
  }
  const all = checkList(nodes, "nodes").length + checkList(bones, "bones").length === 0;
  return [
    ...[...new Set(all ? rig.nodes : nodes.map((name) => rig.node(name)))].map((node) => {
      const [bone, another] = starting.get(node) ?? [];
      return probe(rig, node, null, another ? undefined : bone);
    }),
    ...[...new Set(bones.map((name) => rig.bone(name)))].map((bone) => probe(rig, bone.node, bone, bone)),
  ];
}

function hasLength(rig: Rig, bone: Bone): boolean {
  return magnitude(rig.core.model.bones[bone.index].vector) > 0;
}

function probe(rig: Rig, node: RigNode, target: Bone | null, bending: Bone | undefined): Probe {
  let above = bending && hasLength(rig, bending) ? bending.parent : null;
  while (above && !hasLength(rig, above)) above = above.parent;
  const pair = above && bending ? [above, bending] : null;
  const rest = rig.core.model.nodes[node.index].rest.rotation;
  const signed = rig.dimensions === 2;
  const position = (pose: Pose): Vec3 => (target ? boneIn(pose, target.index).tail : pose.world(node.index).position);
  return {
    sources: [node, ...(target ? [target] : []), ...(pair ?? [node.local$])],
    position,
    sample(pose, time, speed) {
      const [x, y, z] = position(pose);
      const angle = pair
        ? bend(boneIn(pose, pair[0].index), boneIn(pose, pair[1].index), signed)
        : turn(rest, pose.local(node.index), signed);
      const { rotation } = pose.world(node.index);
      return { time, name: (target ?? node).name, kind: target ? "bone" : "node", x, y, z, rotation, angle, speed };
    },
  };
}

export function bend(parent: BonePose, child: BonePose, signed: boolean): number {
  const angle = angleBetween(parent.direction, child.direction);
  return signed && cross(parent.direction, child.direction)[2] < 0 ? -angle : angle;
}

function turn(rest: Quat, { rotation }: Transform, signed: boolean): number {
  const angle = turnBetween(rest, rotation);
  const sine = rest[3] * rotation[2] - rest[2] * rotation[3];
  const cosine = rest[3] * rotation[3] + rest[2] * rotation[2];
  return signed && sine * cosine < 0 ? -angle : angle;
}
