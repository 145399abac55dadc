import { escapeXml } from "../formats/xml-text.js";

/** A picture as a file of its own, dark on white. It changes `svg`. */
export function svgText(svg: Element): string {
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  svg.setAttribute("color", "#1b1e23");
  svg.removeAttribute("style");
  const background = svg.ownerDocument.createElementNS(svg.namespaceURI, "rect");
  for (const [name, value] of Object.entries({ width: "100%", height: "100%", fill: "white" }))
    background.setAttribute(name, value);
  svg.prepend(background);
  return `${serialise(svg)}\n`;
}

/** As XML. An HTML serialiser would write `&nbsp;`, leave `<` in attributes, and pass characters that XML forbids. */
function serialise(node: Node): string {
  if (node.nodeType !== node.ELEMENT_NODE) return escapeXml(node.textContent ?? "");
  const { localName, attributes, childNodes } = node as Element;
  const opening = [localName, ...Array.from(attributes, ({ name, value }) => `${name}="${escapeXml(value)}"`)].join(
    " ",
  );
  return childNodes.length === 0
    ? `<${opening}/>`
    : `<${opening}>${Array.from(childNodes, serialise).join("")}</${localName}>`;
}
