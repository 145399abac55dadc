import type { NodeDescription, RigDescription } from "../../description/description.js";
import { show } from "../../description/errors.js";
import type { Material } from "../../description/mesh-description.js";
import { distinctNames } from "../../description/names.js";
import { withSmoothNormals, type Geometry } from "../geometry.js";
import { MeshLibrary } from "../mesh-library.js";
import type { ReadContext } from "../read-context.js";
import { foldFixed } from "../stages.js";
import { linkComponents, type Components } from "./components.js";
import { parseModel } from "./parse-model.js";
import { buildPrimitive } from "./primitives.js";
import type { Appearance, Block } from "./syntax-tree.js";
import { Tokenizer } from "./tokenizer.js";

/** One placed copy of a component or a primitive. */
interface Part {
  readonly name: string;
  /** The block itself, and then the Refer that placed it, if any. */
  readonly blocks: readonly Block[];
  readonly parent: number;
  readonly appearance: Appearance;
  /** The colour command that applies to it, its own or an ancestor's. */
  readonly colorControl: string | undefined;
}

const IMAGE_ENDINGS = [".png", ".jpg", ".jpeg", ".bmp", ".tga", ".ppm", ".rgb"];
const WHITE = [255, 255, 255];

export async function readMdl(text: string, context: ReadContext): Promise<RigDescription> {
  const { components, controls } = parseModel(new Tokenizer(text, context));
  const parts = placeParts(linkComponents(components, context));
  const attachments = parts.flatMap(({ blocks }, parent) =>
    blocks.flatMap((block) => block.attachments.map((name) => ({ name, parent }))),
  );
  const names = distinctNames([...parts, ...attachments].map(({ name }) => name));
  const meshes = new Meshes(context);
  const nodes: NodeDescription[] = [];
  for (const [i, { blocks, parent, appearance, colorControl }] of parts.entries()) {
    if (colorControl && appearance.texture) {
      const { line } = controls.find(({ name }) => name === colorControl)!;
      context.fail(
        line,
        `${show(colorControl)} cannot colour ${show(names[i])}, which has a texture (line ${appearance.texture.line})`,
      );
    }
    // Each transformation multiplies from the left, and a node's steps from the right.
    const { placement, steps } = foldFixed(blocks.flatMap((block) => block.steps).reverse());
    const colorControls = { ...blocks[1]?.colorControls, ...blocks[0].colorControls };
    nodes.push({
      name: names[i],
      parent: names[parent],
      ...placement,
      steps,
      textureSteps: blocks.flatMap((block) => block.textureSteps).reverse(),
      tint: colorControl || appearance.color ? { color: appearance.color, ...colorControls } : undefined,
      mesh: blocks[0].kind === "component" ? undefined : await meshes.of(blocks[0], appearance),
      line: blocks[0].line,
    });
  }
  attachments.forEach(({ parent }, i) =>
    nodes.push({ name: names[parts.length + i], parent: names[parent], point: {} }),
  );
  return { nodes, controls, ...meshes.library.description, up: "z", upIsGuess: true, unit: "m" };
}

/** Depth first, so that the first copy of a component keeps its name. */
function placeParts({ root, targets }: Components): Part[] {
  const parts: Part[] = [];
  const pending = [{ block: root, parent: -1 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { block, parent } = next;
    const above = parts[parent] as Part | undefined;
    const blocks = block.kind === "refer" ? [targets.get(block)!, block] : [block];
    const [own, refer] = blocks as [Block, Block?];
    const kind = own.kind === "polygonmesh" ? "PolygonMesh" : own.kind[0].toUpperCase() + own.kind.slice(1);
    parts.push({
      name: own.kind === "component" ? own.name : `${above!.name}.${kind}`,
      blocks,
      parent,
      appearance: { ...above?.appearance, ...refer?.appearance, ...own.appearance },
      colorControl: blocks.flatMap(({ colorControls }) => Object.values(colorControls))[0] ?? above?.colorControl,
    });
    for (const child of own.children.toReversed()) pending.push({ block: child, parent: parts.length - 1 });
  }
  return parts;
}

/** Builds each primitive once, and makes a mesh for each appearance that it inherits. */
class Meshes {
  readonly library: MeshLibrary;
  private readonly built = new Map<
    Block,
    { shapes: Map<string, Geometry>; meshes: Map<string, number>; plain: Geometry }
  >();

  constructor(private readonly context: ReadContext) {
    this.library = new MeshLibrary(context);
  }

  async of(block: Block, appearance: Appearance): Promise<number> {
    if (!this.built.has(block))
      this.built.set(block, { shapes: new Map(), meshes: new Map(), plain: buildPrimitive(block, this.context) });
    const { shapes, meshes, plain } = this.built.get(block)!;
    const key = JSON.stringify(appearance);
    if (meshes.has(key)) return meshes.get(key)!;
    const { smoothshading = true, frontfaceccw = true } = appearance;
    const isSmooth = smoothshading && !block.parameters.has("sharpedges");
    const shape = `${isSmooth} ${frontfaceccw}`;
    if (!shapes.has(shape)) {
      const wound = frontfaceccw ? plain : { ...plain, indices: plain.indices.toReversed() };
      shapes.set(shape, isSmooth ? withSmoothNormals(wound) : wound);
    }
    // Another appearance shares the arrays, but a file written from it holds them again.
    if (meshes.size > 0) this.context.spend("vertices", plain.positions.length / 3, block.line);
    const material = this.library.addMaterial(await this.materialOf(appearance));
    meshes.set(key, this.library.addMesh({ primitives: [{ ...shapes.get(shape)!, material }] }));
    return meshes.get(key)!;
  }

  private async materialOf(appearance: Appearance): Promise<Material> {
    const { color = WHITE, texture, translucency = 0, specularity, shininess } = appearance;
    return {
      color: [color[0] / 255, color[1] / 255, color[2] / 255, Math.max(0, 1 - translucency)],
      texture: texture && (await this.library.addTexture(texture.name, texture.line, texture.wrap, IMAGE_ENDINGS)),
      doubleSided: !appearance.backfacecullable,
      alphaMode: appearance.alphafunctransparency ? "mask" : undefined,
      specularity,
      shininess,
    };
  }
}
