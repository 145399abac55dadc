import { svgText } from "../render/dom/svg-text.js";
import { writeAtomically } from "./write-atomically.js";

/** Saves a picture as a file of its own. `draw` gets a document to pass to `drawBody` or `plotTrajectory`. */
export async function saveSvg(path: string, draw: (document: Document) => Element): Promise<void> {
  const { parseHTML } = await import("linkedom");
  const svg = draw(parseHTML("<!doctype html><html></html>").document);
  await writeAtomically(path, svgText(svg));
}
