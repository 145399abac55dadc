import { Option, type Command } from "commander";
import { bodyForGlb, standIn } from "../body/solid/fit-body.js";
import { orList, outputForPath, OUTPUTS } from "../formats/catalog.js";
import type { Body3d, View } from "../index.js";
import { VIEWS } from "../math/view.js";
import { saveRig } from "../node/index.js";
import { saveFigure, seekTo, withBody, type BodyFlags } from "./bodies.js";
import { number, openRig, positive, printWarnings, rigCommand, type RigFlags } from "./options.js";

interface ConvertFlags extends RigFlags, BodyFlags {
  at?: number;
  fps?: number;
  view?: View;
}

export function addConvert(program: Command): void {
  const outputs = OUTPUTS.map(({ extension, writer }) => `.${extension} (${writer.holds.toLowerCase()})`);
  withBody(rigCommand(program, "convert", "write the rig in another format"))
    .argument("<output>", `the file to write: ${orList([...outputs, ".svg (the posed outline)"])}`)
    .option("--no-body", "leave a skeleton's GLB without a body")
    .option("--at <seconds>", "the time of an .obj or .svg, or at which a .rig.json opens", number)
    .option("--fps <n>", "the rate for motion that has to be sampled (default: the clip's own)", positive)
    .addOption(new Option("--view <view>", "the plane of an .svg (default: the one that shows most)").choices(VIEWS))
    .action(async (file: string, output: string, flags: ConvertFlags) => {
      const rig = await openRig(file, flags);
      const input = outputForPath(output)?.writer.input;
      const isSvg = /\.svg$/i.test(output);
      if (flags.at !== undefined || input === "posed" || isSvg) seekTo(rig, flags.at);
      if (isSvg) {
        await saveFigure(rig, output, flags, { grid: false, bones: false, parts: !flags.body });
        return printWarnings(rig);
      }
      // A bare skeleton would be invisible in other programs, so a format that holds a skin gets a body by default.
      const defaultBody = (): Body3d | false | undefined =>
        flags.body === false ? false : input === "skinned" ? bodyForGlb(rig) : undefined;
      const body = (flags.body ?? flags.mitre) ? standIn(rig, flags.mitre) : defaultBody();
      printWarnings(rig, await saveRig(rig, output, { fps: flags.fps, body }));
    });
}
