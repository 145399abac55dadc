/** Written as a method, so that a stream of a narrow type still counts as a stream of a wider one. */
export type Equals<T> = { equals(a: T, b: T): boolean }["equals"];
