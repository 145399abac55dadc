// Rewrites what tsc made in dist/, file for file, with the parts that we use of two libraries copied in.
// As they come, gl-matrix costs some bundlers 10 kB, and glTF-Transform stops them with imports of Node's own modules.

import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { rolldown } from "rolldown";

const INLINED = ["gl-matrix", "@gltf-transform/core", "property-graph"];
const { exports, bin } = JSON.parse(readFileSync("package.json", "utf8"));

const trim = {
  name: "trim",
  transform(code, id) {
    // Some of its functions are made by a call, which is kept unless it is marked.
    if (id.includes("gl-matrix")) return code.replaceAll("= function () {", "= /* @__PURE__ */ function () {");
    // Only its NodeIO has these, and we do not use that.
    if (id.includes("gltf-transform")) return code.replaceAll(/import\("node:\w+"\)/g, "null");
  },
};

const bundle = await rolldown({
  input: [...Object.values(exports).flatMap((entry) => entry.default ?? []), bin.rigstream],
  external: (id) => /^[@a-z]/.test(id) && !id.startsWith("dist/") && !INLINED.includes(id),
  platform: "neutral",
  resolve: { mainFields: ["module", "main"] },
  treeshake: { moduleSideEffects: false },
  // Inlining leaves empty imports behind, which esbuild warns of.
  optimization: { inlineConst: false },
  plugins: [trim],
});
await bundle.write({
  dir: "dist",
  preserveModules: true,
  preserveModulesRoot: "dist",
  // npm leaves any folder named node_modules out of a package.
  entryFileNames: ({ name }) => `${name.replace(/^.*node_modules\//, "inlined/")}.js`,
});
for (const name of INLINED) {
  const licence = readdirSync(`node_modules/${name}`).find((file) => file.startsWith("LICENSE"));
  copyFileSync(`node_modules/${name}/${licence}`, `dist/inlined/${name}/${licence}`);
}
rmSync("dist/workbench/page", { recursive: true });
chmodSync(bin.rigstream, 0o755);
