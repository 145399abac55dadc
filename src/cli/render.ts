import { Option, type Command } from "commander";
import { standIn } from "../body/solid/fit-body.js";
import { RigError, type PosedMeshOptions, type View } from "../index.js";
import { VIEWS } from "../math/view.js";
import { saveImage } from "../node/index.js";
import { SKINNING_METHODS } from "../skin/skinning.js";
import { saveFigure, seekTo, withBody, type BodyFlags } from "./bodies.js";
import { number, openRig, pixels, printWarnings, rigCommand, withPicture, type RigFlags } from "./options.js";

interface RenderFlags extends RigFlags, BodyFlags, Pick<PosedMeshOptions, "skinning"> {
  output: string;
  at?: number;
  view?: View | "3d";
  width?: number;
  height?: number;
  bones?: boolean;
  grid: boolean;
}

export function addRender(program: Command): void {
  const command = withPicture(rigCommand(program, "render", "draw the posed model, flat as SVG or shaded as PNG"), {
    extensions: ["svg", "png"],
    views: [...VIEWS, "3d"],
    viewHelp: "the view (default: 3d for a PNG, else the flat one that shows most)",
  });
  withBody(command)
    .option("--height <pixels>", "the picture's height", pixels)
    .option("--at <seconds>", "the time (default: the start of the motion)", number)
    .addOption(
      new Option("--skinning <method>", "how a skin blends its joints (default: linear)").choices(SKINNING_METHODS),
    )
    .option("--bones", "draw the skeleton over the model")
    .option("--no-bones", "leave out the skeleton")
    .option("--no-grid", "leave out the grid")
    .action(async (file: string, flags: RenderFlags) => {
      const rig = await openRig(file, flags);
      seekTo(rig, flags.at);
      const isPng = /\.png$/i.test(flags.output);
      const { output, view = isPng ? "3d" : undefined, mitre, width, height, bones, grid, skinning } = flags;
      if (view === "3d") {
        const body = flags.body || mitre ? standIn(rig, flags.mitre) : undefined;
        return printWarnings(rig, await saveImage(rig, output, { width, height, bones, grid, skinning, body }));
      }
      if (isPng)
        throw new RigError(`the ${view} view is written as SVG: end the name in .svg, or use --view 3d`, {
          file: output,
        });
      await saveFigure(rig, output, { view, mitre }, { width, height, bones, grid, skinning, parts: !flags.body });
      printWarnings(rig);
    });
}
