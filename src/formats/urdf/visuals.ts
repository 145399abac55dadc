import { RigError, show } from "../../description/errors.js";
import type { Color, Material, Primitive } from "../../description/mesh-description.js";
import { baseName } from "../../description/names.js";
import { matrixOf } from "../../math/transform.js";
import { box, lathe, withSmoothNormals, sphere, transformed } from "../geometry.js";
import { MeshLibrary } from "../mesh-library.js";
import type { ReadContext } from "../read-context.js";
import { besideFile } from "../side-files.js";
import type { XmlElement } from "../xml/element.js";
import type { MeshPart } from "./mesh-files.js";
import { originOf, vectorOf } from "./origin.js";

const SIDES = 32;

/** Turns each link's visuals into one mesh in the link's frame. */
export class Visuals {
  readonly library: MeshLibrary;
  private readonly named = new Map<string | undefined, XmlElement>();
  private readonly files = new Map<string, MeshPart[]>();

  constructor(
    robot: XmlElement,
    private readonly context: ReadContext,
  ) {
    this.library = new MeshLibrary(context);
    // A material may be defined at the top, or in the first visual that uses it.
    const inline = robot.all("link").flatMap((link) => link.all("visual").flatMap((visual) => visual.all("material")));
    for (const material of [...robot.all("material"), ...inline].reverse()) {
      if (material.children.length > 0) this.named.set(material.text("name"), material);
    }
  }

  /** A link whose mesh files are missing gets a mesh with nothing in it. */
  async meshOf(link: XmlElement): Promise<number | undefined> {
    const primitives: Primitive[] = [];
    for (const visual of link.all("visual")) {
      const shape = visual.child("geometry")?.children[0] ?? visual.fail("this <visual> has no shape in a <geometry>");
      const matrix = matrixOf({
        ...originOf(visual),
        scale: shape.tag === "mesh" ? vectorOf(shape, "scale", [1, 1, 1]) : [1, 1, 1],
      });
      const given = await this.materialOf(visual.child("material"));
      for (const { color, texture, ...geometry } of await this.partsOf(shape)) {
        this.context.spend("vertices", geometry.positions.length / 3, shape.line);
        // As in RViz, a mesh's own material beats the visual's.
        const own = color && {
          color,
          texture: texture === undefined ? undefined : await this.library.addTexture(texture, shape.line),
        };
        const material = own ?? given;
        primitives.push({ ...transformed(geometry, matrix), material: material && this.library.addMaterial(material) });
      }
    }
    return link.all("visual").length > 0 ? this.library.addMesh({ name: link.text("name"), primitives }) : undefined;
  }

  private async materialOf(reference: XmlElement | undefined): Promise<Material | undefined> {
    const name = reference?.text("name");
    const material = reference?.children.length ? reference : name && this.named.get(name);
    if (!material) {
      if (name) reference!.warn(`the material ${show(name)} is not defined`);
      return undefined;
    }
    const file = material.child("texture")?.text("filename");
    return {
      name,
      color: material.child("color")?.numbers("rgba", 4) as Color | undefined,
      texture: file === undefined ? undefined : await this.library.addTexture(file, material.line),
    };
  }

  private async partsOf(shape: XmlElement): Promise<MeshPart[]> {
    switch (shape.tag) {
      case "box":
        return [box(vectorOf(shape, "size"))];
      case "sphere":
        return [withSmoothNormals(sphere(shape.number("radius"), SIDES, SIDES / 2))];
      case "cylinder": {
        const [radius, half] = [shape.number("radius"), shape.number("length") / 2];
        return [lathe([[-half, 0], [-half, radius], [half, radius], [half, 0]], SIDES)]; // prettier-ignore
      }
      case "mesh": {
        const file = shape.required("filename");
        if (!this.files.has(file)) this.files.set(file, await this.readFile(file, shape));
        return this.files.get(file)!;
      }
      default:
        shape.skip();
        return [];
    }
  }

  private async readFile(file: string, shape: XmlElement): Promise<MeshPart[]> {
    const what = `the mesh ${show(baseName(file))}`;
    const skip = (why: string): MeshPart[] => (shape.warn(`${what} ${why}`), []);
    const extension = /\.(stl|obj|dae)$/i.exec(file)?.[1].toLowerCase();
    if (!extension) return skip("is not STL, OBJ or COLLADA");
    const found = await this.context.readSideFile(file);
    if ("problem" in found) return skip(found.problem);
    const readBeside = async (path: string): Promise<Uint8Array | null> => {
      const beside = await this.context.readSideFile(besideFile(file, path));
      return "bytes" in beside ? beside.bytes : (skip(`names ${show(path)}, which ${beside.problem}`), null);
    };
    const { readMeshFile } = await import("./mesh-files.js");
    try {
      const parts = await readMeshFile(extension, found.bytes, readBeside, (text) => shape.warn(`in ${what}: ${text}`));
      return parts.map((part) => ({ ...part, texture: part.texture && besideFile(file, part.texture) }));
    } catch (error) {
      if (error instanceof RigError) throw error;
      return skip(`cannot be read: ${error instanceof TypeError ? "it is damaged" : (error as Error).message}`);
    }
  }
}
