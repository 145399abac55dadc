import { CHANNELS } from "../../description/check-nodes.js";
import type { StepDescription } from "../../description/description.js";
import { show } from "../../description/errors.js";
import { suggest } from "../../description/names.js";
import { STAGES } from "../stages.js";
import type { Block, ParsedModel } from "./syntax-tree.js";
import type { Words } from "./words.js";

type Command =
  | ({ readonly acts: "steps" | "textureSteps" } & Pick<StepDescription, "type" | "axis">)
  | { readonly acts: "color"; readonly channel: (typeof CHANNELS)[number] };

/** The 23 commands: ten that move a part, the same ten for its texture, and three for its colour. */
const COMMANDS = new Map<string, Command>([
  ...Object.entries(STAGES).flatMap(([name, stage]): [string, Command][] => [
    [name.toLowerCase(), { acts: "steps", ...stage }],
    [name.toLowerCase().replace(/^[xyz]?/, "$&tx"), { acts: "textureSteps", ...stage }],
  ]),
  ...CHANNELS.map((channel): [string, Command] => [`${channel}colortranslate`, { acts: "color", channel }]),
]);

export function readArticulation(words: Words, block: Block, { controls, articulations }: ParsedModel): void {
  const articulation = words.argument("Articulation");
  const what = `articulation ${show(articulation)}`;
  if (articulations.has(articulation))
    words.fail(`${what} is already defined on line ${articulations.get(articulation)}`);
  articulations.set(articulation, words.line);
  for (let word; (word = words.take(what)).toLowerCase() !== "endarticulation";) {
    const command = COMMANDS.get(word.toLowerCase());
    if (!command && /^end/i.test(word)) words.fail(`found ${word}, but ${what} is still open`);
    if (!command) words.fail(`${show(word)} is no articulation command; ${suggest("command", word, COMMANDS.keys())}`);
    const name = `${articulation}.${words.argument(word)}`;
    const [min, initial, max] = words.numbers(3, `${word} ${show(name)}`);
    if (command.acts === "color") {
      if (min < 0 || max > 255) words.fail(`${show(name)} runs from ${min} to ${max}, but a colour runs from 0 to 255`);
      if (block.colorControls[command.channel]) words.fail(`${what} has a second ${word} for the same part`);
      block.colorControls[command.channel] = name;
    } else {
      block[command.acts].push({ type: command.type, axis: command.axis, control: name });
    }
    const unit =
      command.acts === "color"
        ? null
        : command.type === "rotate"
          ? "deg"
          : command.acts === "steps" && command.type === "translate"
            ? "m"
            : null;
    controls.push({ name, articulation, unit, min, initial, max, line: words.line });
  }
}
