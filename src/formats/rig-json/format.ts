import type { Format } from "../format.js";
import { FORMAT } from "./header.js";

/** Our own format: a description as JSON. Mesh arrays and images are base64, little-endian. */
export const rigJson: Format<"rig.json"> = {
  name: ".rig.json",
  extensions: ["rig.json"],
  // It holds all of a rig, so it is likelier to be wanted than the file that it was made from.
  priority: "high",
  readers: {
    json: {
      signature: `"format": "${FORMAT}"`,
      sniff: (json) => json.get("format").value === FORMAT,
      read: async (json, context) => (await import("./read-rig-json.js")).readRigJson(json, context),
    },
  },
  output: "rig.json",
  writer: {
    holds: "Everything",
    input: "snapshot",
    write: async (snapshot) => (await import("./write-rig-json.js")).writeRigJson(snapshot),
  },
};
