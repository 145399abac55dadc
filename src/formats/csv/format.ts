import type { Format } from "../format.js";

export const csv: Format = {
  name: "CSV",
  priority: "low",
  clipReader: {
    name: "a table of joint values",
    extensions: ["csv", "tsv"],
    fallbackExtensions: ["txt"],
    read: async (text, context, controls) => (await import("./read-csv.js")).readCsv(text, context, controls),
  },
};
