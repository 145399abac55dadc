import type { Model } from "../description/model.js";

/**
 * Returns a function that gives what `make` has made for the rig's present tree. That is made on first use, and again
 * after each edit of the tree. Only the latest is kept, since an undo history holds on to many models.
 */
export function perModel<T>(rig: { readonly model: Model }, make: (model: Model) => T): () => T {
  let last: { model: Model; made: T } | undefined;
  return () => {
    const { model } = rig;
    if (last?.model !== model) last = { model, made: make(model) };
    return last.made;
  };
}
