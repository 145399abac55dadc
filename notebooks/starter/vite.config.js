import { config, observable } from "@observablehq/notebook-kit/vite";
import { readdirSync } from "node:fs";

const { appType, resolve } = config();

// Notebook Kit sends its built-ins to a CDN. Cells import installed packages instead, and the rest stay unresolved.
const leaveBuiltInsAlone = {
  name: "leave-built-ins-alone",
  enforce: "pre",
  resolveId: (id) => (id.startsWith("npm:") ? { id: `https://offline.invalid/${id}`, external: true } : null),
};

export default {
  appType,
  base: "./",
  plugins: [leaveBuiltInsAlone, observable({ template: "page.tmpl" })],
  resolve: { alias: resolve.alias.filter(({ find }) => find.test("observable:")) },
  // Vite cannot see the imports inside cells. List here any other package that you import in one.
  optimizeDeps: {
    noDiscovery: true,
    include: [
      "rxjs",
      "@observablehq/inputs",
      "@observablehq/plot",
      ...["", "/marks", "/plot", "/three", "/view", "/workbench"].map((entry) => `rigstream${entry}`),
    ],
  },
  server: { host: "127.0.0.1" },
  build: {
    chunkSizeWarningLimit: 2000,
    rollupOptions: { input: readdirSync(".").filter((name) => name.endsWith(".html")) },
  },
};
