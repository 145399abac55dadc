globalThis.toyCodecIsLoaded = true;

/** A height that is not a number names a side file, which holds it. */
export async function readToy(text, context, { towerAxis = "y", prefix = "", renames = {} }) {
  const nodes = [];
  for (const line of text.trim().split("\n").slice(1)) {
    const [name, word] = line.split(" ");
    const height = Number(isNaN(word) ? new TextDecoder().decode((await context.readSideFile(word)).bytes) : word);
    const position = towerAxis === "x" ? [height, 0, 0] : [0, height, 0];
    nodes.push({ name: prefix + (renames[name] ?? name), parent: nodes.at(-1)?.name, position });
  }
  return { nodes, controls: [{ name: "wobble" }] };
}

/** Its tags and attributes differ by case alone. */
export function readToyXml(document) {
  const [top] = document.elements();
  return { nodes: top.all("Brick").map((brick) => ({ name: brick.required("Name") + (brick.text("name") ?? "") })) };
}

export function readDance(text, context, [control]) {
  return { name: context.stem, curves: [{ control: control.name, times: [0, 1], values: [0, Number(text)] }] };
}

export function writeToy({ description }) {
  const lines = description.nodes.map(({ name }) => `${name} 0\n`);
  return { bytes: new TextEncoder().encode(`TOY\n${lines.join("")}`), warnings: [] };
}
