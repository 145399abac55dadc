import type { Mesh } from "../description/mesh-description.js";
import { Derived } from "../stream/derive.js";
import type { Lifetime } from "../stream/lifetime.js";
import { Stream, type AnyStream } from "../stream/stream.js";

/** Keeps one mesh's arrays up to date in place. */
export interface Mesher {
  readonly mesh: Mesh;
  /** How many vertices it has computed so far. */
  readonly computed: number;
  /** Returns a number that grows whenever the mesh changes. */
  update(): number;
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
    private readonly mesher: Mesher,
  ) {
    const revision$ = new Derived(lifetime, sources, () => mesher.update());
    super(lifetime, sameShape, [revision$]);
    this.revision$ = revision$;
  }

  /** How many vertices have been computed so far. */
  get work(): { vertices: number } {
    return { vertices: this.mesher.computed };
  }

  /** The mesh, up to date, in arrays that are reused: read them now, and never write to them. */
  buffers(): Mesh {
    this.mesher.update();
    return this.mesher.mesh;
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
  const same = (x?: Float32Array, y?: Float32Array): boolean =>
    x?.length === y?.length && (x?.every((value, i) => value === y![i]) ?? true);
  return a.primitives.every(
    ({ positions, normals }, i) => same(positions, b.primitives[i].positions) && same(normals, b.primitives[i].normals),
  );
}
