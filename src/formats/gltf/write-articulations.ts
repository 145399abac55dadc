import { Extension, type Node, type WriterContext } from "@gltf-transform/core";
import type { Model } from "../../description/model.js";
import { NameMaker } from "../../description/names.js";
import { withLength, type Vec3 } from "../../math/vector.js";
import { STAGES } from "../stages.js";
import type { Poser } from "../writing.js";
import { articulationOf, stageFactor, type Stage } from "./chains.js";
import { ARTICULATIONS } from "./read-articulations.js";

/** The extension requires a minimum and a maximum, so an unbounded control gets plus and minus these. */
const UNBOUNDED_RANGE = { rotate: 360, translate: 1000, scale: 1000 };

export interface Articulated {
  readonly node: Node;
  readonly stages: readonly Stage[];
  readonly pointingVector: Vec3 | null;
}

/** Writes `AGI_articulations`, which glTF-Transform does not bring. */
export class ArticulationsExtension extends Extension {
  static override readonly EXTENSION_NAME = ARTICULATIONS;
  override readonly extensionName = ARTICULATIONS;
  readonly articulations: object[] = [];
  readonly nodes = new Map<Node, { articulationName?: string; isAttachPoint?: boolean }>();

  /** Nodes with the same stages share an articulation. Each stage starts at its control's value in `poser`. */
  describe(model: Model, poser: Poser, articulated: readonly Articulated[], written: ReadonlySet<number>): this {
    const names = new NameMaker([]);
    const known = new Map<string, string>();
    for (const { node, stages, pointingVector } of articulated) {
      const key = JSON.stringify(stages);
      if (!known.has(key)) {
        const name = names.make(withoutSpaces(articulationOf(model, stages[0].control)));
        const stageNames = new NameMaker([]);
        known.set(key, name);
        this.articulations.push({
          name,
          stages: stages.map((stage) =>
            describeStage(model, stage, poser.controlValue(stage.control), stageNames, written),
          ),
          pointingVector: pointingVector ? withLength(pointingVector, 1) : undefined,
        });
      }
      this.nodes.set(node, { ...this.nodes.get(node), articulationName: known.get(key) });
    }
    return this;
  }

  read(): this {
    return this;
  }

  write({ jsonDoc: { json }, nodeIndexMap }: WriterContext): this {
    if (this.articulations.length > 0) json.extensions = { [ARTICULATIONS]: { articulations: this.articulations } };
    for (const [node, extension] of this.nodes)
      json.nodes![nodeIndexMap.get(node)!].extensions = { [ARTICULATIONS]: extension };
    return this;
  }
}

function describeStage(
  model: Model,
  { type, control }: Stage,
  value: number,
  names: NameMaker,
  written: ReadonlySet<number>,
): object {
  const { name, articulation, unit, min, max, mimic } = model.controls[control];
  const factor = stageFactor(model, STAGES[type].type, control);
  const widest = UNBOUNDED_RANGE[STAGES[type].type];
  const follows =
    mimic && written.has(mimic.control) ? { ...mimic, control: model.controls[mimic.control].name } : undefined;
  return {
    name: names.make(withoutSpaces(articulation === null ? name : name.slice(articulation.length + 1))),
    type,
    minimumValue: Math.min(value * factor, min === -Infinity ? -widest : min * factor),
    maximumValue: Math.max(value * factor, max === Infinity ? widest : max * factor),
    initialValue: value * factor,
    // The extras hold what the extension has no field for, so that our reader restores the same control.
    extras: {
      rigstream: { name, articulation, unit, mimic: follows, unbounded: [min === -Infinity, max === Infinity] },
    },
  };
}

function withoutSpaces(name: string): string {
  return name.replace(/\s/g, "_");
}
