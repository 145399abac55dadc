import type { Format } from "../format.js";

export const obj: Format<"obj"> = {
  name: "OBJ",
  output: "obj",
  writer: {
    holds: "Posed meshes",
    input: "posed",
    write: async ({ surfaces, model }) => (await import("./write-obj.js")).writeObj(surfaces, model),
  },
};
