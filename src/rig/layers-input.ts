import { checkLayers } from "../model/check-layers.js";
import { checkAt } from "../model/check-values.js";
import type { Layer } from "../model/description.js";
import type { LayerModel } from "../model/model.js";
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
