import type { Mesh } from "../description/mesh-description.js";
import type { Pose } from "../runtime/pose.js";
import { Derived } from "../stream/derive.js";
import type { Lifetime } from "../stream/lifetime.js";
import { Stream, type AnyStream } from "../stream/stream.js";

/** Keeps one mesh's arrays up to date in place. */
export interface Mesher {
  /** What it follows. Any other pose of the same model may take its place. */
  pose: Pose;
  readonly mesh: Mesh;
  /** How many vertices it has computed so far. */
  readonly computed: number;
  /** Returns a number that grows whenever the mesh changes. */
  update(): number;
}

/** A mesher for each tree that a rig comes to have, with one count of revisions and of work through all of them. */
export class MeshSource<Own extends Mesher = Mesher> {
  /** What to add to the present mesher's own revisions. */
  revisionOffset: number;
  private mesher: Own;
  private revision: number;
  private computedEarlier = 0;

  /** `current` gives the mesher for the present tree, set to the present pose. */
  constructor(
    private readonly current: () => Own,
    isAside: boolean,
  ) {
    this.mesher = current();
    // A mesh on the side counts from far below 0, so that none of its revisions is taken for one of the live mesh's.
    this.revision = this.revisionOffset = isAside ? Number.MIN_SAFE_INTEGER : 0;
  }

  get computed(): number {
    return this.computedEarlier + this.mesher.computed;
  }

  /** The mesher, with its mesh up to date. */
  updated(): Own {
    this.update();
    return this.mesher;
  }

  update(): number {
    const [before, mesher] = [this.mesher, this.current()];
    const own = mesher.update();
    if (mesher !== before) {
      // Most edits of the tree leave a mesh as it was, and then it must not count as changed.
      const isSame = before.computed > 0 && sameShape(before.mesh, mesher.mesh);
      this.revisionOffset = this.revision + (isSame ? 0 : 1) - own;
      this.computedEarlier += before.computed;
      this.mesher = mesher;
    }
    return (this.revision = this.revisionOffset + own);
  }
}

/** A mesh in world space that follows a rig. Each value has positions and normals of its own. */
export class LiveMesh extends Stream<Mesh> {
  /** Grows when the mesh changes, and copies nothing. A renderer subscribes to this and reads `buffers()`. */
  readonly revision$: Stream<number>;
  /** @internal */
  declare readonly lifetime: Lifetime;

  /** @internal */
  constructor(
    lifetime: Lifetime,
    sources: readonly AnyStream[],
    private readonly meshes: () => MeshSource,
  ) {
    const revision$ = new Derived(lifetime, sources, () => meshes().update());
    super(lifetime, sameShape, [revision$]);
    this.revision$ = revision$;
  }

  /** How many vertices have been computed so far. */
  get work(): { vertices: number } {
    return { vertices: this.meshes().computed };
  }

  /** The mesh, up to date, in arrays that are reused: read them now, and never write to them. */
  buffers(): Mesh {
    return this.meshes().updated().mesh;
  }

  /** Completes its streams. Disposing of the rig does too. */
  dispose(): void {
    this.lifetime.end();
  }

  /** @internal */
  compute(): Mesh {
    const mesh = this.buffers();
    const primitives = mesh.primitives.map((own) => ({
      ...own,
      positions: own.positions.slice(),
      normals: own.normals?.slice(),
    }));
    return { ...mesh, primitives };
  }
}

function sameShape(a: Mesh, b: Mesh): boolean {
  const same = (x?: Float32Array | Uint32Array, y?: Float32Array | Uint32Array): boolean =>
    x === y || (x !== undefined && x.length === y?.length && x.every((value, i) => value === y[i]));
  return a.primitives.every(({ positions, normals, indices, material }, i) => {
    const other = b.primitives[i];
    return (
      same(positions, other.positions) &&
      same(normals, other.normals) &&
      same(indices, other.indices) &&
      material === other.material
    );
  });
}
