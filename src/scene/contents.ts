// What a shaded picture of a rig shows, and in which colours: the same for the 3D view and for saved images.

import { standIn } from "../body/solid/fit-body.js";
import { ownBody, type Body3d } from "../body/solid/thick-bones-3d.js";
import { checkSurfaces } from "../description/check-surfaces.js";
import { checkBoolean, checkChoice } from "../description/check-values.js";
import type { Color, Material, Primitive } from "../description/mesh-description.js";
import { clamp } from "../math/vector.js";
import { colorControlsOf } from "../rig/appearance.js";
import type { RigNode } from "../rig/node.js";
import type { Rig } from "../rig/rig.js";
import { showsMeshes } from "../skin/posed-mesh.js";
import { SKINNING_METHODS, type SkinningMethod } from "../skin/skinning.js";

export interface ContentOptions {
  /** The rig's own skins and parts. Default: true, unless a body is asked for or many mesh files are missing. */
  readonly meshes?: boolean;
  /**
   * A body from `thickBones3d`, or true for one that is fitted to any skin. Default: true where no meshes are shown.
   */
  readonly body?: Body3d | boolean;
  /** Bones and points, drawn over the rest. Default: where the file gives them a width, or nothing else shows. */
  readonly bones?: boolean;
  /** Default `linear`. */
  readonly skinning?: SkinningMethod;
}

export const CONTENT_FIELDS = ["meshes", "body", "bones", "skinning"];

/** The content options, checked and with their defaults filled in for one rig. */
export interface SceneContents {
  /** The nodes whose meshes are drawn. */
  readonly meshes: readonly RigNode[];
  readonly body: Body3d | null;
  readonly bones: boolean;
  readonly skinning: SkinningMethod;
}

const PLAIN_COLOR: Color = [0.8, 0.81, 0.84, 1];

export function sceneContents(rig: Rig, options: ContentOptions): SceneContents {
  checkSurfaces(rig.core.model);
  const meshes = wantsMeshes(rig, options);
  const wanted = options.body ?? !meshes;
  const made = wanted === true ? standIn(rig) : wanted === false ? null : ownBody(rig, wanted);
  const body = made?.limbs.length ? made : null;
  const hasWidths = rig.core.model.bones.some(({ width }) => width);
  return {
    meshes: meshes ? rig.nodes.filter(({ mesh }) => mesh) : [],
    body,
    bones: checkBoolean(options.bones ?? (hasWidths || (!meshes && !body)), "bones"),
    skinning: checkChoice(options.skinning ?? "linear", SKINNING_METHODS, "skinning"),
  };
}

/**
 * The contents after an edit of the tree. A body or bones that were shown at first stay, although the default would
 * now hide them: a skeleton must not vanish because it has been given a sword.
 */
export function contentsAfterEdit(rig: Rig, options: ContentOptions, first: SceneContents): SceneContents {
  return sceneContents(rig, {
    meshes: wantsMeshes(rig, options),
    // A body follows the edit by itself. A new one would be shaped afresh, or fitted to the skin of a mounted rig.
    body: first.body ?? options.body,
    bones: options.bones ?? (first.bones ? true : undefined),
    skinning: options.skinning,
  });
}

function wantsMeshes(rig: Rig, { meshes, body }: ContentOptions): boolean {
  return checkBoolean(meshes ?? (!body && showsMeshes(rig.core.model)), "meshes");
}

/** A primitive's material, with the colour that any colour controls at or above its node give it now. */
export function materialOf(
  rig: Rig,
  node: RigNode,
  primitive: Primitive,
): Required<Pick<Material, "color" | "alphaMode">> & Material {
  const material = rig.materials[primitive.material ?? -1] as Material | undefined;
  const own = material ? (material.color ?? [1, 1, 1, 1]) : primitive.colors ? [1, 1, 1, 1] : PLAIN_COLOR;
  const commands = colorControlsOf(rig.core.model, node.index);
  const color = own.map((channel, i) =>
    commands[i] == null ? channel : clamp(rig.controls[commands[i]].value / 255, 0, 1),
  ) as unknown as Color;
  return { ...material, color, alphaMode: material?.alphaMode ?? (color[3] < 1 ? "blend" : "opaque") };
}
