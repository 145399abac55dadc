// STL, OBJ and COLLADA, through three.js's loaders. This module loads only when a mesh file has been found.

import { Mesh, Texture, type BufferGeometry, type Color as ThreeColor, type Material, type Object3D } from "three";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { ColladaComposer } from "three/addons/loaders/collada/ColladaComposer.js";
import { ColladaParser } from "three/addons/loaders/collada/ColladaParser.js";
import type { Color } from "../../description/mesh-description.js";
import { toSrgb } from "../../math/color.js";
import { transformed, type Geometry } from "../geometry.js";
import { decodeText } from "../text.js";

/** The triangles of one material. */
export interface MeshPart extends Geometry {
  readonly color?: Color;
  /** A path from the mesh file. */
  readonly texture?: string;
}

/** Reads a file that the mesh file names, or gives null. */
type ReadBeside = (path: string) => Promise<Uint8Array | null>;

/** Throws where the file is broken. `note` gets the loaders' warnings. */
export async function readMeshFile(
  extension: string,
  bytes: Uint8Array,
  readBeside: ReadBeside,
  note: (text: string) => void,
): Promise<MeshPart[]> {
  if (extension === "stl") return partsOf(new Mesh(withConsoleCaptured(() => readStl(bytes), note)), () => ({}));
  const text = decodeText(bytes);
  if (extension === "obj") {
    const library = /^[ \t]*mtllib[ \t]+(\S(?:.*\S)?)/m.exec(text)?.[1];
    const materials = readMtl(decodeText((library && (await readBeside(library))) || ""));
    return partsOf(
      withConsoleCaptured(() => new OBJLoader().parse(text), note),
      ({ name }) => materials.get(name) ?? {},
    );
  }
  const Parser = globalThis.DOMParser ?? (await import("linkedom")).DOMParser;
  return partsOf(
    withConsoleCaptured(() => readCollada(text, Parser), note),
    colladaMaterial,
  );
}

function readStl(bytes: Uint8Array): BufferGeometry {
  // The loader would size its arrays by a binary header's count alone.
  const faces = bytes.length < 84 ? Infinity : new DataView(bytes.buffer, bytes.byteOffset).getUint32(80, true);
  if (84 + 50 * faces <= bytes.length)
    return new STLLoader().parse(new Uint8Array(bytes.subarray(0, 84 + 50 * faces)).buffer);
  const text = decodeText(bytes).trim().toLowerCase();
  if (!text.startsWith("solid")) throw new Error("it is shorter than its header says");
  return new STLLoader().parse(new TextEncoder().encode(text.padEnd(84)).buffer);
}

/** ColladaLoader itself would fetch the textures, and turn a z-up file; ROS leaves the axes as they are. */
function readCollada(text: string, Parser: unknown): Object3D {
  const scope = globalThis as { DOMParser?: unknown };
  const hasOwnParser = scope.DOMParser !== undefined;
  scope.DOMParser = Parser;
  try {
    const parsed = new ColladaParser().parse(text);
    if (!parsed) throw new Error("it is not well-formed COLLADA");
    const namesOnly = { load: (name: string): Texture => Object.assign(new Texture(), { name }) };
    const { scene } = new ColladaComposer(parsed.library, parsed.collada, namesOnly, namesOnly).compose();
    scene.scale.multiplyScalar(parsed.asset.unit);
    return scene;
  } finally {
    if (!hasOwnParser) delete scope.DOMParser;
  }
}

function colladaMaterial(material: Material): Pick<MeshPart, "color" | "texture"> {
  const { color, map, opacity, name } = material as Material & { color?: ThreeColor; map?: Texture | null };
  // A material with no name is the loader's default, not one from the file.
  if (!color || (!map && (name === "" || name === "__DEFAULT"))) return {};
  return { color: [toSrgb(color.r), toSrgb(color.g), toSrgb(color.b), opacity], texture: map?.name };
}

/** Only the diffuse colour and texture. MTLLoader would fetch the textures. */
function readMtl(text: string): Map<string, Pick<MeshPart, "color" | "texture">> {
  const definitions = text.split(/^[ \t]*newmtl[ \t]+/im).slice(1);
  return new Map(
    definitions.map((definition) => {
      const field = (name: string): string[] | undefined =>
        new RegExp(`^[ \\t]*${name}[ \\t]+(\\S(?:.*\\S)?)`, "im").exec(definition)?.[1].split(/\s+/);
      const color = [...(field("Kd") ?? [1, 1, 1]), field("d")?.[0] ?? 1].map(Number);
      const isColor = color.length === 4 && color.every(Number.isFinite);
      return [
        /.*/.exec(definition)![0].trim(),
        { color: isColor ? (color as unknown as Color) : undefined, texture: field("map_Kd")?.at(-1) },
      ];
    }),
  );
}

function partsOf(root: Object3D, materialOf: (material: Material) => Pick<MeshPart, "color" | "texture">): MeshPart[] {
  const parts: MeshPart[] = [];
  root.updateMatrixWorld(true);
  root.traverse((object) => {
    if (!(object instanceof Mesh)) return;
    const { geometry, material, matrixWorld } = object as Mesh;
    const total = geometry.getAttribute("position")?.count ?? 0;
    // These loaders give triangles with no index.
    for (const { start, count, materialIndex = 0 } of Array.isArray(material)
      ? geometry.groups
      : [{ start: 0, count: total }]) {
      const slice = (name: string): Float32Array | undefined => {
        const attribute = geometry.getAttribute(name);
        if (attribute?.count !== total) return undefined;
        return new Float32Array(
          attribute.array.subarray(start * attribute.itemSize, (start + count) * attribute.itemSize),
        );
      };
      const positions = slice("position");
      if (!positions?.length) continue;
      if (positions.length % 9 !== 0 || !positions.every(Number.isFinite)) throw new Error("it has broken triangles");
      const [normals, uvs] = [
        slice("normal"),
        geometry.getAttribute("uv")?.itemSize === 2 ? slice("uv") : undefined,
      ].map((values) => (values?.every(Number.isFinite) ? values : undefined));
      const indices = new Uint32Array(positions.length / 3).map((_, i) => i);
      const surface = materialOf([material].flat()[materialIndex] ?? {});
      parts.push(
        transformed(
          { positions, normals, uvs: uvs?.map((value, i) => (i % 2 ? 1 - value : value)), indices, ...surface },
          matrixWorld.elements,
        ),
      );
    }
  });
  if (parts.length === 0) throw new Error("it holds no triangles");
  return parts;
}

/** The loaders print as they go, which would land in the middle of a command's output. They are synchronous. */
function withConsoleCaptured<T>(work: () => T, note: (text: string) => void): T {
  const { debug, log, warn, error } = console;
  const record = (text: unknown, detail: unknown): void =>
    note(
      String(text)
        .replace("%s", () => String(detail))
        .replace(/^THREE\.\w+: /, "")
        .slice(0, 100),
    );
  Object.assign(console, { debug() {}, log() {}, warn: record, error: record });
  try {
    return work();
  } finally {
    Object.assign(console, { debug, log, warn, error });
  }
}
