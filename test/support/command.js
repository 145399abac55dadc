import { Console } from "node:console";
import { Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import { vi } from "vitest";
import { CLI } from "./run.js";

/** Thrown in place of ending the process. */
class Exit extends Error {}

let runs = 0;

/**
 * Runs the built `rigstream` command inside the test's own process, and gives its status and what it printed. Starting
 * Node and loading the package costs many times what a command does. For what only a process of its own can show
 * (pipes, a server, what is printed while modules load), use `rigstream` in run.js.
 */
export async function runCommand(args, { cwd = process.cwd() } = {}) {
  const printed = { stdout: "", stderr: "" };
  const [stdout, stderr] = Object.keys(printed).map(
    (name) => new Writable({ write: (chunk, _, done) => ((printed[name] += chunk), done()) }),
  );
  const before = { argv: process.argv, cwd: process.cwd(), console };
  process.chdir(cwd);
  process.argv = [process.execPath, CLI, ...args];
  globalThis.console = new Console(stdout, stderr);
  const spies = [
    vi.spyOn(process, "stdout", "get").mockReturnValue(stdout),
    vi.spyOn(process, "stderr", "get").mockReturnValue(stderr),
    vi.spyOn(process, "exit").mockImplementation((status) => {
      process.exitCode = status;
      throw new Exit();
    }),
  ];
  try {
    // A new query makes Node run the entry point again. What that imports stays loaded.
    await import(`${pathToFileURL(CLI)}?run=${++runs}`).catch((error) => {
      if (!(error instanceof Exit)) throw error;
    });
    return { status: process.exitCode ?? 0, ...printed };
  } finally {
    for (const spy of spies) spy.mockRestore();
    globalThis.console = before.console;
    process.argv = before.argv;
    process.exitCode = undefined;
    process.chdir(before.cwd);
  }
}
