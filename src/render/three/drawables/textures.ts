import { ClampToEdgeWrapping, MirroredRepeatWrapping, RepeatWrapping, SRGBColorSpace, Texture } from "three";
import { show } from "../../../description/errors.js";
import type { Texture as TextureDescription } from "../../../description/mesh-description.js";

const WRAPPINGS = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };

interface DecodedImage {
  /** Settles once `texture` is set, or the image has proved undecodable. */
  readonly decoding: Promise<void>;
  /** It is never drawn itself. Its clones share one copy of the image on the GPU. */
  texture?: Texture<ImageBitmap>;
}

/** Decodes each of a rig's images once. They are known by their bytes, since an edit of the tree renumbers textures. */
export class Textures {
  private readonly images = new Map<Uint8Array, DecodedImage>();

  /**
   * Calls `loaded` with a texture of the caller's own, to give a matrix and to dispose of. That happens at once if the
   * image is already decoded, and never if it is missing or undecodable.
   */
  load({ name, image, wrap = [] }: TextureDescription, index: number, loaded: (texture: Texture) => void): void {
    if (!image) return;
    if (!this.images.has(image)) this.images.set(image, decode(image, name ?? `#${index}`));
    const decoded = this.images.get(image)!;
    const [wrapS, wrapT] = [0, 1].map((way) => WRAPPINGS[wrap[way] ?? "repeat"]);
    const deliver = (): void => decoded.texture && loaded(Object.assign(decoded.texture.clone(), { wrapS, wrapT }));
    if (decoded.texture) deliver();
    else void decoded.decoding.then(deliver);
  }

  /** Frees every image that none of these textures uses. */
  keepOnly(textures: readonly TextureDescription[]): void {
    const used = new Set(textures.map(({ image }) => image));
    for (const [image, decoded] of this.images) {
      if (used.has(image)) continue;
      this.images.delete(image);
      void decoded.decoding.then(() => decoded.texture?.image.close());
    }
  }

  dispose(): void {
    this.keepOnly([]);
  }
}

function decode(image: Uint8Array, name: string): DecodedImage {
  const blob = new Blob([image as Uint8Array<ArrayBuffer>]);
  const settings = { flipY: false, colorSpace: SRGBColorSpace, anisotropy: 4, matrixAutoUpdate: false };
  const decoded: DecodedImage = {
    decoding: createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" }).then(
      (bitmap) => void (decoded.texture = Object.assign(new Texture(bitmap), settings)),
      () => console.warn(`rigstream: the texture ${show(name)} is not drawn: this browser cannot decode it`),
    ),
  };
  return decoded;
}
