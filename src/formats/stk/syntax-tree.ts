// An STK model as it is written: components that hold primitives and Refers. All three are blocks.

import type { ControlDescription, StepDescription } from "../../description/description.js";
import type { Texture } from "../../description/mesh-description.js";

/** The material settings of a block, which its children inherit. */
export interface Appearance {
  color?: number[];
  texture?: { name: string; wrap: Texture["wrap"]; line: number };
  smoothshading?: boolean;
  backfacecullable?: boolean;
  alphafunctransparency?: boolean;
  frontfaceccw?: boolean;
  translucency?: number;
  specularity?: number;
  shininess?: number;
}

export interface Block {
  /** In lower case: "component", "refer", or a primitive. */
  readonly kind: string;
  readonly line: number;
  /** A component's name or, for a Refer, the name of the component that it places. */
  name: string;
  isRoot: boolean;
  /** Its transformations and articulation commands, in the order written. */
  readonly steps: StepDescription[];
  readonly textureSteps: StepDescription[];
  readonly colorControls: { red?: string; green?: string; blue?: string };
  readonly appearance: Appearance;
  /** A primitive's numbers and flags, by keyword. */
  readonly parameters: Map<string, number[]>;
  readonly attachments: string[];
  readonly children: Block[];
}

export interface ParsedModel {
  readonly components: Block[];
  readonly controls: ControlDescription[];
  /** The line of each articulation. */
  readonly articulations: Map<string, number>;
}
