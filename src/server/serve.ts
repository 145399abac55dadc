import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { RigError } from "../description/errors.js";
import type { EventBroadcaster } from "./event-broadcaster.js";

const PAGE = fileURLToPath(new URL("../page", import.meta.url));
const TYPES: Record<string, string | undefined> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
};
const HEADERS = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "cross-origin-resource-policy": "same-origin",
  // The page may connect to the WebSocket that its user names, and loads nothing from anywhere else.
  "content-security-policy":
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; connect-src 'self' ws: wss:; frame-ancestors 'none'",
};

/**
 * Serves the page, the model and its events on loopback, and returns the address. No request ever names a file on disk.
 */
export async function serve(
  port: number,
  model: () => readonly Uint8Array[] | null,
  events: EventBroadcaster,
): Promise<string> {
  const names = readdirSync(PAGE, { recursive: true, encoding: "utf8" }).filter((name) => TYPES[extname(name)]);
  const assets = new Map(
    names.map((name) => [
      `/${name.replaceAll(sep, "/").replace(/^index\.html$/, "")}`,
      { type: TYPES[extname(name)]!, chunks: [readFileSync(join(PAGE, name))] },
    ]),
  );
  const server = createServer((request, response) => {
    const refuse = (status: number, text: string): void =>
      void response.writeHead(status, { ...HEADERS, "content-type": "text/plain" }).end(`${text}\n`);
    if (!isFromOwnPage(request)) return refuse(403, "This server answers only its own page.");
    if (request.method !== "GET") return refuse(405, "Only GET is allowed.");
    const [path] = request.url!.split("?");
    if (path === "/events")
      return events.join(response.writeHead(200, { ...HEADERS, "content-type": "text/event-stream" }));
    const { type, chunks } =
      path === "/model" ? { type: "application/octet-stream", chunks: model() } : (assets.get(path) ?? {});
    if (!chunks) return refuse(404, "There is nothing here.");
    response.writeHead(200, {
      ...HEADERS,
      "content-type": type,
      "content-length": chunks.reduce((sum, { length }) => sum + length, 0),
    });
    for (const chunk of chunks) response.write(chunk);
    response.end();
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new RigError(`cannot listen on port ${port}: ${code === "EADDRINUSE" ? "it is in use" : message}`);
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/**
 * Another site can make a browser call this server, by DNS rebinding or by a request from its own page, so both the
 * host and the origin are checked. Any port is allowed, since it may differ behind an SSH tunnel.
 */
function isFromOwnPage({ headers: { host = "", origin } }: IncomingMessage): boolean {
  return (
    /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host) &&
    (origin === undefined || origin.toLowerCase() === `http://${host.toLowerCase()}`)
  );
}
