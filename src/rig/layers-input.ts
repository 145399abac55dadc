import { checkLayers } from "../description/check-layers.js";
import { checkAt } from "../description/check-values.js";
import type { Layer } from "../description/description.js";
import type { LayerModel } from "../description/model.js";
import { Input } from "../stream/input.js";
import { sameData } from "../stream/same-data.js";
import type { RigState } from "./rig-state.js";

/** A rig's layers, as they were given. */
export class LayersInput extends Input<readonly Layer[]> {
  constructor(private readonly state: RigState) {
    super(state.lifetime, sameData, [state.layers]);
  }

  set(layers: readonly Layer[]): void {
    const { model } = this.state;
    this.submit(checkAt({ file: model.name }, () => checkLayers(layers, model)));
  }

  apply(layers: readonly LayerModel[]): void {
    this.state.layers.slot.put(layers);
  }

  compute([layers]: readonly [readonly LayerModel[]]): readonly Layer[] {
    return layers.map(({ given }) => given);
  }
}
