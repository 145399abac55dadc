/** A WebAssembly module, with views of its memory. It is only ever a faster way to do what a plain loop does too. */
export interface Kernel<Exports> {
  readonly exports: Exports;
  readonly u8: Uint8Array;
  readonly u32: Uint32Array;
  readonly f32: Float32Array;
  readonly f64: Float64Array;
}

/** Where a kernel's memory is ours to use. Address 0 means none. */
export const FIRST_ADDRESS = 1024;

/**
 * Returns what starts a kernel on first use. That gives null where there is no SIMD, or a page's security policy
 * forbids it.
 */
export function lazyKernel<Exports>(bytes: readonly number[]): () => Kernel<Exports> | null {
  let kernel: Kernel<Exports> | null | undefined;
  return () => (kernel === undefined ? (kernel = start(bytes)) : kernel);
}

function start<Exports>(bytes: readonly number[]): Kernel<Exports> | null {
  try {
    const imports = { frame: { acos: Math.acos, sin: Math.sin } };
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes)), imports);
    const { buffer } = exports.memory as WebAssembly.Memory;
    return {
      // V8 keeps the module's own object as a hash table, which is slow to call through.
      exports: Object.fromEntries(Object.entries(exports)) as Exports,
      u8: new Uint8Array(buffer),
      u32: new Uint32Array(buffer),
      f32: new Float32Array(buffer),
      f64: new Float64Array(buffer),
    };
  } catch {
    return null;
  }
}
