// The package as its users get it: installed with npm, outside the checkout.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { preview } from "vite";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { describeInBrowser, eventually } from "./support/browser.js";
import { project } from "./support/files.js";
import { startServer } from "./support/run.js";

const home = mkdtempSync(join(tmpdir(), "rigstream-"));
afterAll(() => rmSync(home, { recursive: true, force: true }));

// What `npm test` tells its children of this project must not reach another.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle|config_local)|NODE_ENV)/.test(name)),
  ),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
};
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

function installed(name, source) {
  const folder = join(home, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run(folder, "npm", "install", source);
  return folder;
}

let packed;
function fromTarball() {
  return (packed ??= installed(
    "packed",
    join(home, run(project(""), "npm", "pack", "--ignore-scripts", "--pack-destination", home).trim()),
  ));
}

describeInBrowser("the installed package", (open) => {
  test("opens a file in the workbench", async () => {
    const cwd = fromTarball();
    const { url } = await startServer("npx", ["rigstream", "open", project("examples/walker.bvh")], { cwd, env });
    const page = await open(url);
    await eventually(() => page.getByRole("status", { name: "Model" }).textContent()).toMatch(/^walker\.bvh: 25 nodes/);
    await page.locator("canvas").waitFor();
  }, 300_000);

  test("writes a project whose notebook is served, and built into a site that needs nothing else", async () => {
    run(fromTarball(), "npx", "rigstream", "new", "../notebook");
    const cwd = join(home, "notebook");
    const expectWorking = async (url) => {
      const page = await open(url);
      const readout = () => page.getByText(/^"RightLeg is at /).textContent();
      await page.locator("canvas").waitFor();
      await page.locator("svg[aria-label^=Plots]").waitFor();
      const before = await readout();
      await page.getByLabel("Time, s").first().fill("2");
      await eventually(readout).not.toBe(before);
      await eventually(() => page.getByRole("timer").textContent()).toBe("2.00 / 6.60 s");
    };
    await expectWorking((await startServer("npm", ["start", "--", "--port", "0"], { cwd, env })).url);
    expect(readFileSync(join(cwd, "package-lock.json"), "utf8")).toContain("vendor/rigstream");

    run(cwd, "npm", "run", "build");
    const site = await preview({
      root: cwd,
      configFile: false,
      base: "/anywhere/",
      preview: { host: "127.0.0.1", port: 0 },
    });
    onTestFinished(() => site.close());
    await expectWorking(site.resolvedUrls.local[0]);
  }, 300_000);
});
