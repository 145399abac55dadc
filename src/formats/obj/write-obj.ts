import { CORNERS } from "../../description/mesh-description.js";
import type { Model } from "../../description/model.js";
import { TextOutput } from "../text-output.js";
import type { NamedSurface, Written } from "../writing.js";

const KEYWORDS = { triangles: "f", lines: "l", points: "p" };

/** One object for each surface, in world coordinates. */
export function writeObj(surfaces: readonly NamedSurface[], { copyright }: Model): Written {
  const output = new TextOutput();
  if (copyright !== null) output.add(`# ${copyright.replace(/[\s\p{Cc}\\]+/gu, " ")}`);
  const counts = { v: 0, vt: 0, vn: 0 };
  /** Returns the number of the first. */
  const list = (keyword: keyof typeof counts, values: Float32Array | undefined, width: number): number | null => {
    if (!values) return null;
    // Seven digits tell single-precision numbers apart well enough, and keep the file small.
    for (let i = 0; i < values.length; i += width)
      output.add(
        `${keyword} ${Array.from(values.subarray(i, i + width), (value) => Number(value.toPrecision(7))).join(" ")}`,
      );
    return (counts[keyword] += values.length / width) - values.length / width + 1;
  };
  for (const { name, mesh, isMirrored } of surfaces) {
    output.add(`o ${name.replace(/[\s\p{Cc}#\\]/gu, "_")}`);
    for (const { positions, normals, uvs, indices, mode = "triangles" } of mesh.primitives) {
      const hasFaces = mode === "triangles";
      const firsts = [
        list("v", positions, 3),
        list("vt", hasFaces ? uvs?.map((value, i) => (i % 2 === 0 ? value : 1 - value)) : undefined, 2),
        list("vn", hasFaces ? normals : undefined, 3),
      ];
      const cornerAt = (i: number): string =>
        firsts
          .map((first) => (first === null ? "" : first + (indices?.[i] ?? i)))
          .join("/")
          .replace(/\/+$/, "");
      for (let i = 0; i < (indices?.length ?? positions.length / 3); i += CORNERS[mode]) {
        const corners = Array.from({ length: CORNERS[mode] }, (_, corner) => cornerAt(i + corner));
        output.add(`${KEYWORDS[mode]} ${(isMirrored ? corners.reverse() : corners).join(" ")}`);
      }
    }
  }
  const isPainted = surfaces.some(({ mesh }) =>
    mesh.primitives.some(({ material, colors }) => material !== undefined || colors),
  );
  return {
    bytes: output.bytes(),
    warnings: isPainted ? ["the OBJ has no colours or textures"] : [],
  };
}
