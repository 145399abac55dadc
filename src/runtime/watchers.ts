import type { Model } from "../description/model.js";
import { sameTransform, type Transform } from "../math/transform.js";
import { publishAtCommit, type Publisher } from "../stream/commit.js";
import type { Signal } from "../stream/signal.js";

type Watcher = Signal<Transform>;

/** The streams that someone is subscribed to, by node. */
export class Watchers {
  readonly byNode: (Watcher | null)[];
  count = 0;
  private ancestry: Int32Array | null = null;

  constructor(private readonly model: Model) {
    this.byNode = model.nodes.map(() => null);
  }

  set(node: number, watcher: Watcher | null): void {
    this.byNode[node] = watcher;
    this.count += watcher ? 1 : -1;
    this.ancestry = null;
  }

  /** The watched nodes and all above them, parents first. */
  withAncestors(): Int32Array {
    if (this.ancestry) return this.ancestry;
    const { nodes } = this.model;
    const needed = this.byNode.map(Boolean);
    for (let node = nodes.length - 1; node > 0; node--) {
      if (needed[node] && nodes[node].parent >= 0) needed[nodes[node].parent] = true;
    }
    return (this.ancestry = Int32Array.from(needed.keys()).filter((node) => needed[node]));
  }
}

/** When a clip moves, it publishes the worlds itself, in one loop, rather than have each wait in the commit's queue. */
export class WorldWatchers extends Watchers implements Publisher {
  /** The nodes that it has promised to publish. */
  private from = 0;
  private to = 0;

  constructor(
    model: Model,
    private readonly pose: { world(node: number): Transform },
  ) {
    super(model);
  }

  invalidateAll(from: number, to: number): void {
    const { byNode } = this;
    // It goes before the worlds' dependents, which then find them computed.
    if (this.to === 0) publishAtCommit(this);
    for (let node = from; node < to; node++) byNode[node]?.invalidateForOwner();
    if (this.to === 0 || from < this.from) this.from = from;
    if (to > this.to) this.to = to;
  }

  publish(): void {
    const { byNode, pose, from, to } = this;
    this.to = 0;
    for (let node = from; node < to; node++) {
      const signal = byNode[node];
      if (signal === null) continue;
      const last = signal.outdated;
      if (last === null) signal.publish();
      else {
        const world = pose.world(node);
        signal.deliver(world, world.position[0] === last.position[0] && sameTransform(last, world));
      }
    }
  }
}
