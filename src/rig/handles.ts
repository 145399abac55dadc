import type { Clip, Model } from "../description/model.js";
import { unknownName } from "../description/names.js";
import { memoised } from "../math/memoised.js";
import { boneAt, type Bone } from "./bone.js";
import { controlAt, type Control } from "./control.js";
import { listedClips } from "./edits/clips.js";
import { Interpolator } from "./interpolator.js";
import type { Member } from "./member.js";
import { nodeAt, type RigNode } from "./node.js";
import { perModel } from "./per-model.js";
import type { RigState } from "./rig-state.js";
import { Transformation } from "./transformation.js";

/** A fixed transform: a node's own, or one key of its interpolator. */
type Location = readonly [node: number, key: number | null];

/** A rig's handles as its tree is now. Each list is made once for each tree, and each handle once for good. */
export class Handles {
  readonly nodes: () => readonly RigNode[];
  readonly bones: () => readonly Bone[];
  readonly controls: () => readonly Control[];
  readonly interpolators: () => readonly Interpolator[];
  readonly clips: () => readonly Clip[];
  private readonly locations: () => ReadonlyMap<string, Location>;
  /** By node, and then by id. */
  private readonly transformationsOf = memoised<Member, Map<string, Transformation>>(() => new Map());

  constructor(private readonly state: RigState) {
    const interpolatorOf = memoised(
      (node: RigNode) => new Interpolator(state, state.model.nodes[node.index].interpolator!.id, node),
    );
    this.nodes = perModel(state, ({ nodes }) => nodes.map((_, index) => nodeAt(state, index)));
    this.bones = perModel(state, ({ bones }) => bones.map((_, index) => boneAt(state, index)));
    this.controls = perModel(state, ({ controls }) => controls.map((_, index) => controlAt(state, index)));
    this.interpolators = perModel(state, ({ nodes }) =>
      nodes.flatMap(({ interpolator }, index) =>
        interpolator?.follows === null ? interpolatorOf(nodeAt(state, index)) : [],
      ),
    );
    this.clips = perModel(state, listedClips);
    this.locations = perModel(state, locateTransformations);
  }

  transformation(id: string): Transformation {
    const { state } = this;
    const location = this.locations().get(id);
    if (!location) throw unknownName("transformation", id, this.locations().keys(), { file: state.model.name });
    const node = state.tree.members("nodes")[location[0]];
    const made = this.transformationsOf(node);
    if (!made.has(id)) made.set(id, new Transformation(state, id, node, location[1]));
    return made.get(id)!;
  }
}

function locateTransformations({ nodes }: Model): Map<string, Location> {
  const locations = new Map<string, Location>(nodes.map(({ name }, node) => [name, [node, null]]));
  nodes.forEach(({ transformation, interpolator }, node) => {
    if (transformation !== null) locations.set(transformation, [node, null]);
    interpolator?.keys.forEach(({ id }, key) => id !== null && locations.set(id, [node, key]));
  });
  return locations;
}
