import { CHANNELS } from "../../description/check-nodes.js";
import type { StepDescription } from "../../description/description.js";
import { show } from "../../description/errors.js";
import { suggest } from "../../description/names.js";
import { STAGES } from "../stages.js";
import type { Block, ParsedModel } from "./syntax-tree.js";
import type { Tokenizer } from "./tokenizer.js";

type Command =
  | ({ readonly target: "steps" | "textureSteps" } & Pick<StepDescription, "type" | "axis">)
  | { readonly target: "color"; readonly channel: (typeof CHANNELS)[number] };

/** The 23 commands: ten that move a part, the same ten for its texture, and three for its colour. */
const COMMANDS = new Map<string, Command>([
  ...Object.entries(STAGES).flatMap(([name, stage]): [string, Command][] => [
    [name.toLowerCase(), { target: "steps", ...stage }],
    [name.toLowerCase().replace(/^[xyz]?/, "$&tx"), { target: "textureSteps", ...stage }],
  ]),
  ...CHANNELS.map((channel): [string, Command] => [`${channel}colortranslate`, { target: "color", channel }]),
]);

export function readArticulation(tokens: Tokenizer, block: Block, { controls, articulations }: ParsedModel): void {
  const articulation = tokens.argument("Articulation");
  const what = `articulation ${show(articulation)}`;
  if (articulations.has(articulation))
    tokens.fail(`${what} is already defined on line ${articulations.get(articulation)}`);
  articulations.set(articulation, tokens.line);
  for (let word; (word = tokens.take(what)).toLowerCase() !== "endarticulation";) {
    const command = COMMANDS.get(word.toLowerCase());
    if (!command && /^end/i.test(word)) tokens.fail(`found ${word}, but ${what} is still open`);
    if (!command) tokens.fail(`${show(word)} is no articulation command; ${suggest("command", word, COMMANDS.keys())}`);
    const name = `${articulation}.${tokens.argument(word)}`;
    const [min, initial, max] = tokens.numbers(3, `${word} ${show(name)}`);
    if (command.target === "color") {
      if (min < 0 || max > 255)
        tokens.fail(`${show(name)} runs from ${min} to ${max}, but a colour runs from 0 to 255`);
      if (block.colorControls[command.channel]) tokens.fail(`${what} has a second ${word} for the same part`);
      block.colorControls[command.channel] = name;
    } else {
      block[command.target].push({ type: command.type, axis: command.axis, control: name });
    }
    const unit =
      command.target === "color"
        ? null
        : command.type === "rotate"
          ? "deg"
          : command.target === "steps" && command.type === "translate"
            ? "m"
            : null;
    controls.push({ name, articulation, unit, min, initial, max, line: tokens.line });
  }
}
