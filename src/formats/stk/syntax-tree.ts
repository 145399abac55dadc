// An STK model as it is written: components that hold primitives and Refers. All three are blocks.

import type { ControlDescription, StepDescription } from "../../description/description.js";
import type { Texture } from "../../description/mesh-description.js";

/** What children inherit. */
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
  /** A component's own, or the one that a Refer places. */
  name: string;
  isRoot: boolean;
  /** In the order written. */
  readonly steps: StepDescription[];
  readonly textureSteps: StepDescription[];
  readonly colorControls: { red?: string; green?: string; blue?: string };
  readonly appearance: Appearance;
  /** A primitive's numbers and flags, by keyword. */
  readonly measures: Map<string, number[]>;
  readonly attachments: string[];
  readonly children: Block[];
}

export interface ParsedModel {
  readonly components: Block[];
  readonly controls: ControlDescription[];
  /** The line of each articulation. */
  readonly articulations: Map<string, number>;
}
