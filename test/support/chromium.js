import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const executablePath =
  process.env.CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

/** With WebGL in software, so that it needs no GPU. */
export const launchChromium = (flags = []) =>
  chromium.launch({
    executablePath,
    args: ["--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...flags],
  });
