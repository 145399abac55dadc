import type { StepDescription } from "../../description/description.js";
import { show } from "../../description/errors.js";
import { UNIT_AXES } from "../../math/vector.js";
import { readArticulation } from "./articulation.js";
import { parseColor } from "./colors.js";
import { MEASURES } from "./primitives.js";
import type { Appearance, Block, ParsedModel } from "./syntax-tree.js";
import type { Words } from "./words.js";

export function parseModel(words: Words): ParsedModel {
  const model: ParsedModel = { components: [], controls: [], articulations: new Map() };
  while (words.peek() !== undefined) {
    const word = words.take("the model");
    const keyword = word.toLowerCase();
    if (keyword === "component") model.components.push(readBlock(keyword, words, model));
    else if (keyword === "boundradius") words.number(word);
    else if (keyword.startsWith("end") || keyword === "refer" || MEASURES.has(keyword))
      words.fail(`${word} stands outside any Component`);
    else words.skipUnknown(word);
  }
  return model;
}

function readBlock(kind: string, words: Words, model: ParsedModel): Block {
  const { line } = words;
  const name = kind === "component" ? words.argument("Component") : "";
  const block: Block = {
    kind,
    line,
    name,
    isRoot: false,
    steps: [],
    textureSteps: [],
    colorControls: {},
    appearance: {},
    measures: new Map(),
    attachments: [],
    children: [],
  };
  const what = `the ${kind} ${name ? `${show(name)} ` : ""}of line ${line}`;
  for (;;) {
    const word = words.take(what);
    const keyword = word.toLowerCase();
    const opensChild = keyword === "refer" || MEASURES.has(keyword);
    if (keyword === `end${kind}`) break;
    if (keyword === "component" && kind === "refer" && block.name === "") block.name = words.argument(word);
    else if (opensChild && kind === "component") block.children.push(readBlock(keyword, words, model));
    else if (opensChild || keyword === "component" || (keyword.startsWith("end") && !MEASURES.get(kind)?.has(keyword)))
      words.fail(`found ${word}, but ${what} is still open`);
    else if (keyword === "root" && kind === "component") block.isRoot = true;
    else if (keyword === "articulation") readArticulation(words, block, model);
    else if (keyword === "attachpoint" || keyword === "attacheffect") block.attachments.push(words.argument(word));
    else if (
      !readTransformation(word, words, block.steps) &&
      !readAppearance(word, words, block.appearance) &&
      !readMeasure(word, words, block)
    ) {
      if (!/^[a-z]/.test(keyword)) words.fail(`expected a keyword, but found ${show(word)}`);
      words.skipUnknown(word);
    }
  }
  if (kind === "refer" && block.name === "") words.fail("this Refer names no Component", line);
  return block;
}

function readTransformation(word: string, words: Words, steps: StepDescription[]): boolean {
  const keyword = word.toLowerCase();
  if (keyword === "translate") steps.push({ type: "translate", axis: words.numbers(3, word), amount: 1 });
  else if (keyword === "uniformscale") steps.push({ type: "scale", axis: [1, 1, 1], amount: words.number(word) });
  else if (keyword !== "rotate" && keyword !== "scale") return false;
  else {
    const perAxis = words.numbers(3, word).map((amount, i) => ({ type: keyword, axis: UNIT_AXES[i], amount }) as const);
    steps.push(...perAxis.filter(({ amount }) => amount !== (keyword === "scale" ? 1 : 0)));
  }
  return true;
}

function readAppearance(word: string, words: Words, appearance: Appearance): boolean {
  const keyword = word.toLowerCase();
  switch (keyword) {
    case "facecolor": {
      const text = words.argument(word);
      const color = parseColor(text);
      if (color) appearance.color = color;
      else if (text.startsWith("%"))
        words.fail(`the colour ${show(text)} is not %RRRGGGBBB with each part from 000 to 255`);
      else words.warn(`${show(text)} is no X11 colour, and is ignored`);
      return true;
    }
    case "smoothshading":
    case "backfacecullable":
    case "alphafunctransparency":
    case "frontfaceccw":
      appearance[keyword] = readSwitch(words);
      return true;
    case "translucency":
    case "specularity":
    case "shininess":
      appearance[keyword] = words.number(word);
      if (appearance[keyword] < 0) words.fail(`${word} must be 0 or more`);
      return true;
    case "texture":
      appearance.texture = readTexture(words);
      return true;
    default:
      // Every shape gets texture coordinates, asked for or not.
      return keyword === "txgen";
  }
}

/** A switch with no value is on. */
function readSwitch(words: Words): boolean {
  if (!words.lineGoesOn || !/^(yes|no|on|off|true|false)$/.test(words.peek()!)) return true;
  return /^(yes|on|true)$/i.test(words.take("a switch"));
}

function readTexture(words: Words): Appearance["texture"] {
  const { line } = words;
  const parameters = new Set<string>();
  let name;
  for (let word; (word = words.take(`the Texture of line ${line}`)).toLowerCase() !== "endtexture";) {
    if (/^rgba?$/i.test(word)) name = words.argument(word);
    else if (/^parm$/i.test(word)) parameters.add(words.argument(word).toLowerCase());
    else if (/^end/i.test(word)) words.fail(`found ${word}, but the Texture of line ${line} is still open`);
    else words.skipUnknown(word);
  }
  const wrap = ["clamps", "clampt"].map((parameter) => (parameters.has(parameter) ? "clamp" : "repeat"));
  return name === undefined ? words.fail("this Texture has no RGB file", line) : { name, wrap, line };
}

function readMeasure(word: string, words: Words, { kind, measures }: Block): boolean {
  const keyword = word.toLowerCase();
  const arity = MEASURES.get(kind)?.get(keyword);
  if (arity === undefined) return false;
  if (arity === 0) {
    if (readSwitch(words)) measures.set(keyword, []);
  } else if (arity < Infinity) {
    measures.set(keyword, words.numbers(arity, word));
  } else {
    // The rows say how many there are; the stated count is only compared with them.
    const values = [];
    while (words.numberFollows || (words.lineGoesOn && !/^(end|num|polys)/.test(words.peek()!)))
      values.push(words.number(word, words.take(word)));
    measures.set(keyword, values);
  }
  return true;
}
