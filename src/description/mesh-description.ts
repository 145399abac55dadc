// What a rig looks like. Typed arrays are used in place: do not change them afterwards.

import { toLinear } from "../math/color.js";

/** Red, green, blue and alpha, each from 0 to 1, in sRGB. */
export type Color = readonly [r: number, g: number, b: number, a: number];

/** Of a solid thick-bone body. */
export const BODY_COLOR: Color = [0.62, 0.72, 0.9, 1];

export function linear([red, green, blue, alpha]: Color): Color {
  return [toLinear(red), toLinear(green), toLinear(blue), alpha];
}

/** `Numbers` is any list in a description, and a typed array in a rig. */
export interface Primitive<Numbers = Float32Array, Indices = Uint32Array> {
  /** Three a vertex, in the node's frame. */
  readonly positions: Numbers;
  /** Default: the vertices in order. */
  readonly indices?: Indices;
  /** Default `triangles`, counter-clockwise seen from outside. */
  readonly mode?: "triangles" | "lines" | "points";
  /** Without them, shading is flat. */
  readonly normals?: Numbers;
  /** Two a vertex, from the image's top left, as in glTF. */
  readonly uvs?: Numbers;
  /** Four a vertex, linear. */
  readonly colors?: Numbers;
  /** Places in the node's skin, and their weights: the same number of each for every vertex. */
  readonly joints?: Indices;
  readonly weights?: Numbers;
  /** Morph targets, as offsets. */
  readonly targets?: readonly { readonly name?: string; readonly positions: Numbers; readonly normals?: Numbers }[];
  /** Makes these triangles a control mesh, which is subdivided after it is morphed and skinned. */
  readonly subdivision?: {
    /** Default `loop`. */
    readonly scheme?: "loop" | "butterfly";
    /** Each makes four triangles of one. */
    readonly steps: number;
    /** What the result is drawn as. Default `triangles`. */
    readonly mode?: "triangles" | "lines" | "points";
  };
  /** A place in the rig's materials. */
  readonly material?: number;
}

export const CORNERS = { triangles: 3, lines: 2, points: 1 };

export interface Mesh<Numbers = Float32Array, Indices = Uint32Array> {
  readonly name?: string;
  readonly primitives: readonly Primitive<Numbers, Indices>[];
}

export interface Material {
  readonly name?: string;
  /** Default white. */
  readonly color?: Color;
  /** A place in the rig's textures. */
  readonly texture?: number;
  readonly doubleSided?: boolean;
  /** Default `blend` where the colour's alpha is under 1, else `opaque`. */
  readonly alphaMode?: "opaque" | "mask" | "blend";
  /** From 0 to 1, as in glTF. Default 0 and 1. */
  readonly metallic?: number;
  readonly roughness?: number;
  /** As an STK model gives them. */
  readonly specularity?: number;
  readonly shininess?: number;
}

export const WRAPS = ["repeat", "clamp", "mirror"] as const;

export interface Texture {
  readonly name?: string;
  /** The image file's bytes. Left out where the file was not found. */
  readonly image?: Uint8Array;
  /** Across and down. Default `repeat`. */
  readonly wrap?: readonly (typeof WRAPS)[number][];
}

/** Told from the first bytes. Null for any other format. */
export function imageType(image: Uint8Array | undefined): "image/png" | "image/jpeg" | null {
  if (image?.[0] === 0x89 && image[1] === 0x50) return "image/png";
  return image?.[0] === 0xff && image[1] === 0xd8 ? "image/jpeg" : null;
}

export interface Skin<Numbers = Float32Array> {
  readonly name?: string;
  /** Names of nodes. */
  readonly joints: readonly string[];
  /** 16 a joint. */
  readonly inverseBindMatrices: Numbers;
}
