import { config, observable } from "@observablehq/notebook-kit/vite";
import { fileURLToPath } from "node:url";

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const { appType, resolve } = config();

// Notebook Kit sends its built-ins to a CDN. Cells import installed packages instead, and the rest stay unresolved.
const leaveBuiltInsAlone = {
  name: "leave-built-ins-alone",
  enforce: "pre",
  resolveId: (id) => (id.startsWith("npm:") ? { id: `https://offline.invalid/${id}`, external: true } : null),
};

const openOnPlayground = {
  name: "open-on-playground",
  configureServer: (server) => () =>
    server.middlewares.use((request, response, next) =>
      request.url === "/" ? response.writeHead(302, { location: "/playground.html" }).end() : next(),
    ),
};

export default {
  appType,
  root: at("."),
  cacheDir: at("../node_modules/.vite/notebooks"),
  plugins: [leaveBuiltInsAlone, openOnPlayground, observable({ template: at("page.tmpl") })],
  resolve: {
    alias: [
      ...resolve.alias.filter(({ find }) => find.test("observable:")),
      // The source, so that a change to the library reloads the page too.
      { find: /^rigstream(\/\w+)?$/, replacement: `${at("../src")}$1/index.ts` },
    ],
  },
  // Vite cannot see the imports inside cells, and would otherwise find them late and reload the page.
  optimizeDeps: {
    noDiscovery: true,
    include: [
      "rxjs",
      "gl-matrix",
      "fast-xml-parser",
      "@observablehq/plot",
      "@observablehq/inputs",
      "@gltf-transform/core",
      "earcut",
      "d3-dsv",
      "robust-predicates",
      "color-name",
      "three",
      ...["STLLoader", "OBJLoader", "collada/ColladaParser", "collada/ColladaComposer"].map(
        (name) => `three/addons/loaders/${name}.js`,
      ),
      "three/addons/libs/meshopt_decoder.module.js",
      "three/addons/controls/OrbitControls.js",
      ...["LineMaterial", "LineSegments2", "LineSegmentsGeometry"].map((name) => `three/addons/lines/${name}.js`),
      "@dimforge/rapier3d-compat",
    ],
  },
  server: { host: "127.0.0.1", fs: { allow: [".", "../src", "../examples", "../node_modules"].map(at) } },
};
