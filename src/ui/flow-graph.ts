import { controlsOf, isScripted, leaderOf } from "../description/queries.js";
import type { Rig } from "../rig/rig.js";
import type { Signal } from "../stream/signal.js";
import type { AnyStream } from "../stream/stream.js";

export interface Vertex {
  readonly stream: AnyStream;
  readonly label: string;
  /** Inputs, locals, worlds, bones, the user's own. */
  readonly column: number;
  readonly row: number;
  readonly indent: number;
}

const MOST_NODES = 200;

/**
 * What each stream means to depend on. The pose computes locals and worlds in arrays, so their edges come from the
 * model.
 */
export function flowGraph(
  rig: Rig,
  from: number | null,
  own: Readonly<Record<string, AnyStream>>,
): { vertices: Vertex[]; edges: [Vertex, Vertex][] } {
  const { model, changes$ } = rig.core;
  const nodes = rig.nodes
    .slice(from ?? 0, from === null ? undefined : model.nodes[from].subtreeEnd)
    .slice(0, MOST_NODES);
  const known = new Map<Signal<unknown>, Vertex>();
  const vertices: Vertex[] = [];
  const edges: [Vertex, Vertex][] = [];
  const taken = [-1, -1, -1, -1, -1];
  const add = (
    stream: AnyStream,
    label: string,
    column: number,
    sources: readonly (AnyStream | null | false)[],
    near = 0,
    indent = 0,
  ): Vertex => {
    const vertex = { stream, label, column, indent, row: (taken[column] = Math.max(near, taken[column] + 1)) };
    for (const source of new Set(sources))
      if (source && known.has(source.signal)) edges.push([known.get(source.signal)!, vertex]);
    vertices.push(vertex);
    if (!known.has(stream.signal)) known.set(stream.signal, vertex);
    return vertex;
  };
  const vertexOf = (stream: AnyStream | null): Vertex | undefined => (stream ? known.get(stream.signal) : undefined);

  add(rig.time, "time", 0, []);
  const animated = new Set(model.clips.flatMap(({ tracks }) => tracks.map(({ node }) => node)));
  for (const node of nodes) {
    const { interpolator } = model.nodes[node.index];
    const controls = controlsOf(model, node.index);
    for (const control of controls.filter((own) => !vertexOf(rig.controls[own]))) {
      const leader = leaderOf(model.controls, control);
      add(
        rig.controls[control],
        rig.controls[control].name,
        0,
        [leader === control ? isScripted(model, control) && rig.time : rig.controls[leader]],
        taken[1] + 1,
      );
    }
    const { row } = add(node.local$, node.name, 1, [
      (animated.has(node.index) || interpolator !== null) && rig.time,
      ...controls.map((control) => rig.controls[control]),
    ]);
    add(node, node.name, 2, [node.local$, node.parent], row, (vertexOf(node.parent)?.indent ?? -1) + 1);
  }
  for (const bone of rig.bones.filter(({ node }) => vertexOf(node))) {
    const end = rig.nodes[model.bones[bone.index].tail] ?? bone.node;
    if (vertexOf(end)) add(bone, bone.name, 3, [bone.joint, end], vertexOf(end)!.row);
  }
  for (const [label, stream] of Object.entries(own)) {
    // Through whatever lies between, to the streams that are drawn. One that follows the whole pose hangs from its top.
    const above = new Set(stream.signal.sources);
    for (const signal of above) if (!known.has(signal)) for (const source of signal.sources) above.add(source);
    const sources = [...above].flatMap((signal) =>
      signal === changes$.signal ? nodes[0] : (known.get(signal)?.stream ?? []),
    );
    add(stream, label, 4, sources, vertexOf(sources[0] ?? null)?.row);
  }
  return { vertices, edges };
}
