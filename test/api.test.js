// Programs rely on what api/ lists. After adding to it, run `npm test -- api -u` and commit the new report.

import { CompilerState, Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCommand } from "./support/command.js";
import { project, scratchFolder } from "./support/files.js";

const packageJsonFullPath = project("package.json");
const { exports } = JSON.parse(readFileSync(packageJsonFullPath, "utf8"));
const entries = Object.entries(exports).filter(([, { types }]) => types);

let compilerState;

function declarationsOf(mainEntryPointFilePath) {
  const folder = scratchFolder();
  const silent = { default: { logLevel: "none", addToApiReportFile: false } };
  const compilerOptions = { module: "NodeNext", target: "ES2022", strict: true, skipLibCheck: true };
  const config = ExtractorConfig.prepare({
    packageJsonFullPath,
    configObject: {
      projectFolder: project(""),
      mainEntryPointFilePath,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: entries.map(([, { types }]) => project(types)) } },
      apiReport: {
        enabled: true,
        reportFileName: "entry",
        reportFolder: folder,
        reportTempFolder: folder,
        // A type with no exported name still reaches users, as an argument or a result.
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  });
  compilerState ??= CompilerState.create(config);
  Extractor.invoke(config, { compilerState, localBuild: true, messageCallback: (message) => (message.handled = true) });
  const [, declarations] = /```ts\n([^]*)```/.exec(readFileSync(join(folder, "entry.api.md"), "utf8"));
  return declarations
    .replace(/^ *\/\*\*[^]*?\*\/\n/gm, "")
    .replace(/^ *(\/\/|import |export \{).*\n/gm, "")
    .replace(/\b(\w+)_2\b/g, "$1")
    .trim()
    .split("\n\n");
}

test("each entry point is as its report says", async () => {
  const listed = new Set();
  for (const [path, { types, default: code }] of entries) {
    // What an entry point only uses, such as the rig, is listed once.
    const own = declarationsOf(project(types)).filter((text) => text.startsWith("export ") || !listed.has(text));
    for (const text of own) listed.add(text.replace(/^export /, ""));
    const values = Object.keys(await import(project(code))).sort();
    await expect(`At run time: ${values.join(", ")}\n\n${own.join("\n\n")}\n`).toMatchFileSnapshot(
      project(`api/${path.slice(2) || "rigstream"}.txt`),
    );
  }
});

test("the commands and their flags are as their report says", async () => {
  const help = async (...command) => (await runCommand([...command, "--help"])).stdout;
  const commands = (await help()).split("Commands:")[1].match(/(?<=^ {2})(?!help)\w+/gm);
  const usage = [];
  for (const command of commands)
    usage.push((await help(command)).match(/^Usage: .*|^ {2}-.*?(?= {2}|$)/gm).join("\n"));
  await expect(`${usage.join("\n\n")}\n`).toMatchFileSnapshot(project("api/command-line.txt"));
});
