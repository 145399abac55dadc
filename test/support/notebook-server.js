// Serves the notebooks as `npm start` does, once for all the files in test/browser. Vitest runs this as a global
// set-up.

import { fileURLToPath } from "node:url";
import { createServer } from "vite";

/** `/blank` is an empty page, for a test that imports the library and needs no notebook around it. */
const blankPage = {
  name: "blank-page",
  configureServer(server) {
    server.middlewares.use("/blank", (_, response) =>
      response.setHeader("content-type", "text/html").end('<!doctype html><link rel="icon" href="data:,">'),
    );
  },
};

/** Source maps are over a third of the bytes that a page loads, and no test reads them. */
const noSourceMaps = {
  name: "no-source-maps",
  transform: { order: "post", handler: (code) => ({ code, map: { mappings: "" } }) },
};

/** The library does not change under a test, so a page need not ask again for each of its hundreds of modules. */
const cacheLibrary = {
  name: "cache-library",
  configureServer(server) {
    server.middlewares.use("/@fs", (_, response, next) => {
      const setHeader = response.setHeader.bind(response);
      response.setHeader = (name, value) => setHeader(name, /^cache-control$/i.test(name) ? "max-age=3600" : value);
      next();
    });
  },
};

export default async function serveNotebooks(project) {
  const server = await createServer({
    configFile: fileURLToPath(new URL("../../notebooks/vite.config.js", import.meta.url)),
    logLevel: "error",
    plugins: [blankPage, noSourceMaps, cacheLibrary],
    server: { port: 0 },
  });
  await server.listen();
  project.provide("notebooks", { url: server.resolvedUrls.local[0], address: server.httpServer.address().address });
  return () => server.close();
}
