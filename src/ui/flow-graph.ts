import { controlsOf, isScripted, leaderOf } from "../description/queries.js";
import type { RigNode } from "../rig/node.js";
import type { Rig } from "../rig/rig.js";
import type { Signal } from "../stream/signal.js";
import type { AnyStream } from "../stream/stream.js";

/** One stream in the graph. */
export interface Vertex {
  readonly stream: AnyStream;
  readonly label: string;
  /** From 0: inputs, local transforms, world transforms, bones, and the user's own streams. */
  readonly column: number;
  readonly row: number;
  readonly indent: number;
}

export interface FlowGraph {
  readonly vertices: readonly Vertex[];
  readonly edges: readonly (readonly [source: Vertex, target: Vertex])[];
}

const MAX_NODES = 200;

/**
 * The streams of a rig, or of the part below `from`, and what each depends on. The pose computes local and world
 * transforms in arrays, not from streams, so the edges between those are read from the model.
 */
export function flowGraph(rig: Rig, from: RigNode | null, own: Readonly<Record<string, AnyStream>>): FlowGraph {
  const { model, changes$ } = rig.core;
  // A removed node has the index -1, and nothing below it.
  const below = from ? rig.nodes.slice(from.index, model.nodes[from.index]?.subtreeEnd ?? 0) : rig.nodes;
  const nodes = below.slice(0, MAX_NODES);
  const known = new Map<Signal<unknown>, Vertex>();
  const vertices: Vertex[] = [];
  const edges: [Vertex, Vertex][] = [];
  const lastRows = [-1, -1, -1, -1, -1];
  const add = (
    stream: AnyStream,
    label: string,
    column: number,
    sources: readonly (AnyStream | null | false)[],
    preferredRow = 0,
    indent = 0,
  ): Vertex => {
    const vertex = {
      stream,
      label,
      column,
      indent,
      row: (lastRows[column] = Math.max(preferredRow, lastRows[column] + 1)),
    };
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
        lastRows[1] + 1,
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
    // Some streams, such as a body's, choose their sources only when they are read.
    stream.signal.refresh();
    // Walk up to the streams that are drawn. A stream that follows the whole pose is linked to the first node.
    const above = new Set(stream.signal.sources);
    for (const signal of above) if (!known.has(signal)) for (const source of signal.sources) above.add(source);
    const sources = [...above].flatMap((signal) =>
      signal === changes$.signal ? nodes.slice(0, 1) : (known.get(signal)?.stream ?? []),
    );
    add(stream, label, 4, sources, vertexOf(sources[0] ?? null)?.row);
  }
  return { vertices, edges };
}
