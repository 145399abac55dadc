/** Whether a root tag is that of a format which has `<node>` elements or looks like a robot, but is not read. */
export function isForeignXml(rootTag: string | undefined): boolean {
  return rootTag === "collada" || rootTag === "sdf";
}
