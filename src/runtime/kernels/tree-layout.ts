// Room for one frame of a model in the kernel's memory. All the poses of the model take turns in it.

import { memoised } from "../../math/memoised.js";
import type { CompiledModel } from "../compiled-model.js";
import { createTransforms } from "../passes/local-to-world.js";
import { allocate, Earned, type Allocation } from "./frame-memory.js";

export const LINK_BYTES = 24;
const BYTES = { placement: 80, basis: 72, matrix: 128, orientation: 64 };

/** A rig that is only posed a few times never starts WebAssembly. */
const FRAMES_TO_EARN = 64;

export interface TreeLayout extends Allocation {
  /** The same arrays as a pose's own. After the pose's placements come those for sampling layers, if there is room. */
  readonly placements: readonly Float64Array[];
  readonly matrices: Float64Array;
  readonly orientations: Float64Array;
  /** Addresses. */
  readonly placementsAt: readonly number[];
  readonly links: number;
  readonly turned: number;
  readonly bases: number;
  /** Whatever last wrote its links, and its nodes that do not move. */
  tenant: object | null;
}

/** Without and with room for layers. */
export const treeLayoutsOf = /* @__PURE__ */ memoised((compiled: CompiledModel) =>
  [1, 3].map((arrays) => new Earned(FRAMES_TO_EARN, () => layOut(compiled, arrays))),
);

/** The order in which one setup has its nodes computed. */
export interface NodeOrder {
  /** Every node, parents first. */
  readonly order: Int32Array;
  /** The nodes that are turned or scaled from their parents' frames, and so need a local basis. */
  readonly turned: Int32Array;
}

/** Tells the kernel where each node's numbers are, and its parent's. */
export function writeLinks(layout: TreeLayout, parents: Int32Array, { order, turned }: NodeOrder): void {
  const { u32 } = layout.kernel;
  const [placements, matrices, orientations] = [
    layout.placementsAt[0],
    layout.matrices.byteOffset,
    layout.orientations.byteOffset,
  ];
  const basisOf = new Uint32Array(order.length);
  turned.forEach((node, i) => (basisOf[node] = layout.bases + 2 * BYTES.basis * (i >> 1) + 8 * (i & 1)));
  // The kernel takes bases in twos, so it may read one past the last.
  for (let i = 0; i <= turned.length; i++)
    u32[(layout.turned >> 2) + i] = placements + BYTES.placement * (turned[i] ?? 0);
  for (let i = 0, at = layout.links >> 2; i < order.length; i++, at += 6) {
    const node = order[i];
    u32[at] = placements + BYTES.placement * node;
    u32[at + 1] = matrices + BYTES.matrix * node;
    u32[at + 2] = matrices + BYTES.matrix * parents[node];
    u32[at + 3] = orientations + BYTES.orientation * node;
    u32[at + 4] = orientations + BYTES.orientation * parents[node];
    u32[at + 5] = basisOf[node];
  }
}

function layOut({ parents }: CompiledModel, arrays: number): TreeLayout | null {
  const count = parents.length;
  const allocation = allocate([
    ...[LINK_BYTES, 4, BYTES.basis, BYTES.matrix, BYTES.orientation].map((bytes) => bytes * (count + 1)),
    ...new Array<number>(arrays).fill(BYTES.placement * count),
  ]);
  if (!allocation) return null;
  const { kernel, generation, addresses } = allocation;
  const [links, turned, bases, matricesAt, orientationsAt, ...placementsAt] = addresses;
  const copyAt = (address: number, numbers: Float64Array): Float64Array => {
    kernel.f64.set(numbers, address >> 3);
    return new Float64Array(kernel.f64.buffer, address, numbers.length);
  };
  const empty = createTransforms(parents);
  return {
    kernel,
    generation,
    addresses,
    placements: placementsAt.map((address) => new Float64Array(kernel.f64.buffer, address, 10 * count)),
    matrices: copyAt(matricesAt, empty.matrices),
    orientations: copyAt(orientationsAt, empty.orientations),
    placementsAt,
    links,
    turned,
    bases,
    tenant: null,
  };
}
