import { rolldown } from "rolldown";
import { project } from "../support/files.js";

/**
 * One script that makes the exports of `source` global. A page loads it far faster than hundreds of modules.
 * `source` imports as a file in this folder would.
 */
export async function bundleForPage(source) {
  const entry = project("test/browser/entry.js");
  const bundle = await rolldown({
    input: entry,
    external: /^node:/,
    logLevel: "silent",
    plugins: [{ resolveId: (id) => (id === entry ? id : null), load: (id) => (id === entry ? source : null) }],
  });
  const { output } = await bundle.generate({ format: "iife", name: "library", codeSplitting: false });
  return `${output[0].code}; Object.assign(window, library);`;
}
