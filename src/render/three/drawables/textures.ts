import { ClampToEdgeWrapping, MirroredRepeatWrapping, RepeatWrapping, SRGBColorSpace, Texture } from "three";
import { show } from "../../../description/errors.js";
import type { Rig } from "../../../rig/rig.js";

const WRAPPINGS = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };

/** Decodes each of a rig's images once. */
export class Textures {
  private readonly bitmaps = new Map<number, Promise<ImageBitmap | null>>();
  private readonly made: Texture[] = [];
  private isDisposed = false;

  constructor(private readonly rig: Rig) {}

  /** Each user gets a texture of its own, for its own matrix. They share the image on the GPU. */
  load(index: number, loaded: (texture: Texture) => void): void {
    const { name, image, wrap = [] } = this.rig.textures[index];
    if (!image) return;
    if (!this.bitmaps.has(index)) {
      const decoding = createImageBitmap(new Blob([image as Uint8Array<ArrayBuffer>]), {
        premultiplyAlpha: "none",
        colorSpaceConversion: "none",
      });
      this.bitmaps.set(
        index,
        decoding.catch(
          () => (
            console.warn(
              `rigstream: the texture ${show(name ?? `#${index}`)} is not drawn: this browser cannot decode it`,
            ),
            null
          ),
        ),
      );
    }
    void this.bitmaps.get(index)!.then((bitmap) => {
      if (!bitmap || this.isDisposed) return;
      const texture = this.made.find((other) => other.image === bitmap)?.clone() ?? new Texture(bitmap);
      const [wrapS, wrapT] = [0, 1].map((way) => WRAPPINGS[wrap[way] ?? "repeat"]);
      this.made.push(
        Object.assign(texture, {
          wrapS,
          wrapT,
          flipY: false,
          colorSpace: SRGBColorSpace,
          anisotropy: 4,
          matrixAutoUpdate: false,
          needsUpdate: true,
        }),
      );
      loaded(texture);
    });
  }

  dispose(): void {
    this.isDisposed = true;
    for (const texture of this.made) texture.dispose();
    for (const bitmap of this.bitmaps.values()) void bitmap.then((own) => own?.close());
  }
}
