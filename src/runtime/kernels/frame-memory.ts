// The frame kernel, and who has which part of its memory. That memory is a cache: when it is full it starts again
// empty, and whatever is still played lays itself out again.

import { FRAME } from "./compiled.js";
import { FIRST_ADDRESS, lazyKernel, type Kernel } from "./kernel.js";

/** What assembly/frame.ts exports. Every argument is an address. */
interface FrameExports {
  sample(groups: number, groupsEnd: number, placements: number): void;
  composeMatrices(links: number, linksEnd: number, turned: number, turnedEnd: number, bases: number): void;
  composeOrientations(links: number, linksEnd: number): void;
}

export type FrameKernel = Kernel<FrameExports>;

/** Some areas of the kernel's memory. */
export interface Allocation {
  readonly kernel: FrameKernel;
  readonly generation: number;
  readonly addresses: readonly number[];
}

const kernelOf = /* @__PURE__ */ lazyKernel<FrameExports>(FRAME);
let free = FIRST_ADDRESS;
let generation = 0;

/** Null where there is no WebAssembly, or the areas would take over half the memory. It may evict all others. */
export function allocate(sizes: readonly number[]): Allocation | null {
  const kernel = kernelOf();
  const aligned = sizes.map((bytes) => 64 * Math.ceil(bytes / 64));
  const total = aligned.reduce((sum, bytes) => sum + bytes, 0);
  if (kernel === null || 2 * total > kernel.u8.length) return null;
  if (free + total > kernel.u8.length) [free, generation] = [FIRST_ADDRESS, generation + 1];
  return { kernel, generation, addresses: aligned.map((bytes) => (free += bytes) - bytes) };
}

/**
 * Something that is laid out in the kernel once plain loops have done the work `price` times, so that laying it out
 * never costs more than they did.
 */
export class Earned<Layout extends Allocation> {
  private layout: Layout | null = null;
  private uses = 0;

  /** `layOut` gives null for what can never be laid out. */
  constructor(
    private price: number,
    private readonly layOut: () => Layout | null,
  ) {}

  /** Null until it is earned, and again once it is evicted. */
  get current(): Layout | null {
    return this.layout !== null && this.layout.generation === generation ? this.layout : null;
  }

  /** Counts one use of the plain loops. Call it between frames, since it may evict every other layout. */
  earn(): void {
    if (++this.uses < this.price) return;
    this.uses = 0;
    this.layout = this.layOut();
    if (this.layout === null) this.price = Infinity;
  }
}
