import { Option, type Command } from "commander";
import { bodyForGlb, standIn } from "../body/solid/fit-body.js";
import type { View } from "../index.js";
import { VIEWS } from "../math/view.js";
import { saveRig } from "../node/index.js";
import { saveFigure, showMoment, withBody, type BodyFlags } from "./bodies.js";
import { number, openRig, positive, printWarnings, rigCommand, type RigFlags } from "./options.js";

interface ConvertFlags extends RigFlags, BodyFlags {
  at?: number;
  fps?: number;
  view?: View;
}

export function addConvert(program: Command): void {
  withBody(rigCommand(program, "convert", "write the rig in another format"))
    .argument(
      "<output>",
      "a .rig.json, .glb, .bvh or .xml (VirChor) file; .obj is the posed body, and .svg its outline",
    )
    .option("--no-body", "leave a skeleton's GLB without a body")
    .option("--at <seconds>", "the time of an .obj or .svg, or at which a .rig.json opens", number)
    .option("--fps <n>", "the rate for motion that has to be sampled (default: the clip's own)", positive)
    .addOption(new Option("--view <view>", "the plane of an .svg (default: the one that shows most)").choices(VIEWS))
    .action(async (file: string, output: string, flags: ConvertFlags) => {
      const rig = await openRig(file, flags);
      if (flags.at !== undefined || /\.(obj|svg)$/i.test(output)) showMoment(rig, flags.at);
      if (/\.svg$/i.test(output)) {
        await saveFigure(rig, output, flags, { grid: false, bones: false, parts: !flags.body });
        return printWarnings(rig);
      }
      const isGlb = flags.body === undefined && /\.glb$/i.test(output);
      const body = (flags.body ?? flags.mitre) ? standIn(rig, flags.mitre) : isGlb ? bodyForGlb(rig) : undefined;
      printWarnings(rig, await saveRig(rig, output, { fps: flags.fps, body }));
    });
}
