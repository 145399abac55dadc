import { checkEdit, checkVector } from "../description/check-values.js";
import type { JointLimitDescription, TransformEdit, VectorLike } from "../description/description.js";
import { RigError, show } from "../description/errors.js";
import type { Mesh, Skin } from "../description/mesh-description.js";
import type { JointLimit } from "../math/joint-limit.js";
import {
  sameTransform,
  transformPoint,
  untransformPoint,
  type Mat4,
  type Placement,
  type Transform,
} from "../math/transform.js";
import type { Vec3 } from "../math/vector.js";
import { Input } from "../stream/input.js";
import { Stream } from "../stream/stream.js";
import { colorOf, textureMatrixOf, weightsOf } from "./appearance.js";
import { LimitInput } from "./limit-input.js";
import type { RigState } from "./rig-state.js";

/** A node of a rig, and the stream of its world transform. `set` edits its local one, and holds over animation. */
export class RigNode extends Input<Transform, TransformEdit> {
  readonly name: string;
  /** A marker the file puts here, in this node's frame. */
  readonly point: { readonly position: Vec3; readonly size: number } | null;
  /** In this node's frame. Its arrays are the rig's own, for a renderer to use in place: never write to them. */
  readonly mesh: Mesh | null;
  readonly skin: Skin | null;
  private limitInput: LimitInput | null = null;
  private localStream: Stream<Transform> | null = null;
  private looks: { weights$?: Stream<readonly number[]>; textureMatrix$?: Stream<Mat4>; color$?: Stream<Vec3> } | null =
    null;

  /** @internal */
  constructor(
    private readonly state: RigState,
    private readonly all: readonly RigNode[],
    /** Its place in `rig.nodes` and in `rig.worldMatrices()`. */
    readonly index: number,
  ) {
    super(state.lifetime, sameTransform);
    const { name, point, mesh, skin } = state.model.nodes[index];
    this.name = name;
    this.point = point;
    this.mesh = mesh === null ? null : state.model.meshes[mesh];
    this.skin = skin === null ? null : state.model.skins[skin];
  }

  get parent(): RigNode | null {
    return this.all[this.state.model.nodes[this.index].parent] ?? null;
  }

  get children(): RigNode[] {
    const { nodes } = this.state.model;
    const children = [];
    for (let i = this.index + 1; i < nodes[this.index].subtreeEnd; i = nodes[i].subtreeEnd) children.push(this.all[i]);
    return children;
  }

  /** Relative to the parent. */
  get local$(): Stream<Transform> {
    return (this.localStream ??= new LocalStream(this.state, this.index));
  }

  /** The parent's world transform combined with this node's local one. */
  get world$(): Stream<Transform> {
    return this;
  }

  /** How far it may turn from its rest rotation, whatever turns it. Null is no limit. */
  get limit(): Input<JointLimit | null, JointLimitDescription | null> {
    return (this.limitInput ??= new LimitInput(this.state, this.index));
  }

  /** One weight for each of its mesh's morph targets. */
  get weights$(): Stream<readonly number[]> {
    return ((this.looks ??= {}).weights$ ??= weightsOf(this.state, this.index));
  }

  /** What texture commands, here and above, do to its texture coordinates. */
  get textureMatrix$(): Stream<Mat4> {
    return ((this.looks ??= {}).textureMatrix$ ??= textureMatrixOf(this.state, this.index));
  }

  /** Red, green and blue from 0 to 255, after the colour commands here and above. */
  get color$(): Stream<Vec3> {
    return ((this.looks ??= {}).color$ ??= colorOf(this.state, this.index));
  }

  set(edit: TransformEdit): void {
    this.submit(checkEdit(edit, `node ${show(this.name)}`));
  }

  /** Drops what `set` holds, so the node follows its animation again. */
  release(): void {
    this.submit(null);
  }

  /** From this node's frame to the world's. */
  toWorld(point: VectorLike): Vec3 {
    return transformPoint(this.value.matrix, checkVector(point, "a point"));
  }

  /** From the world's frame to this node's. */
  toLocal(point: VectorLike): Vec3 {
    return intoFrame(this.name, this.value.matrix, checkVector(point, "a point"));
  }

  /** @internal */
  apply(held: Partial<Placement> | null): void {
    this.state.edit(this.index, (edits) => ({ held: held && { ...edits.held, ...held } }));
  }

  /** @internal */
  compute(): Transform {
    return this.state.pose.world(this.index);
  }

  /** @internal */
  onWatch(watched: boolean): void {
    this.state.pose.worldWatchers.set(this.index, watched ? this.signal : null);
  }
}

/** @internal From the world's frame to that of a node with this name and world matrix. */
export function intoFrame(name: string, matrix: Mat4, point: Vec3): Vec3 {
  const local = untransformPoint(matrix, point);
  if (local) return local;
  throw new RigError(`node ${show(name)} is flattened by a zero scale, so no point converts into its frame`);
}

class LocalStream extends Stream<Transform> {
  constructor(
    private readonly state: RigState,
    private readonly node: number,
  ) {
    super(state.lifetime, sameTransform);
  }

  compute(): Transform {
    return this.state.pose.local(this.node);
  }

  onWatch(watched: boolean): void {
    this.state.pose.localWatchers.set(this.node, watched ? this.signal : null);
  }
}
