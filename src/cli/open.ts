import { InvalidArgumentError, type Command } from "commander";
import { RigError } from "../index.js";
import { EventBroadcaster } from "../server/event-broadcaster.js";
import { readLineFeed } from "../server/line-feed.js";
import { serve } from "../server/serve.js";
import { WatchedModel } from "../server/watched-model.js";
import { openRig, printWarnings, rigCommand, type RigFlags } from "./options.js";

export function addOpen(program: Command): void {
  rigCommand(program, "open", "serve the workbench on this computer, and reload it when the file is saved", "[file]")
    .option("--port <n>", "the port (default: a free one)", port)
    .option("--stdin", "move the rig by JSON lines on standard input")
    .action(async (file: string | undefined, flags: RigFlags & { port?: number; stdin?: boolean }) => {
      const hasFeed = flags.stdin === true;
      if (hasFeed && file === undefined)
        throw new RigError("--stdin needs a file: the model that the lines are to move");
      const events = new EventBroadcaster();
      const model = new WatchedModel(
        (onRead) => openRig(file!, flags, onRead),
        (event) => events.send("model", { ...event, hasFeed }),
      );
      if (file === undefined) events.send("model", { version: null, problem: null, isLoading: false, hasFeed });
      else await model.open();
      const address = await serve(flags.port ?? 0, () => model.wireFormat, events).catch((error: unknown) => {
        model.close();
        throw error;
      });
      if (hasFeed)
        readLineFeed(
          process.stdin,
          () => model.rig!,
          (event) => events.send("feed", event),
        );
      if (model.rig) printWarnings(model.rig);
      console.log(address);
      if (process.stdout.isTTY) console.log("Open that in a browser. Ctrl-C stops the server.");
    });
}

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("It must be a whole number up to 65535.");
  return Number(text);
}
