import type { ControlDescription } from "./description.js";
import { RigError, show } from "./errors.js";
import { unknownName } from "./names.js";

/** Finds controls by their full name, or by a command's name where only one articulation has it. */
export class ControlIndex {
  private readonly full = new Map<string, number>();
  private readonly bare = new Map<string, number[]>();

  constructor(private readonly controls: readonly Pick<ControlDescription, "name" | "articulation">[]) {
    controls.forEach(({ name, articulation }, i) => {
      this.full.set(name, i);
      if (articulation == null) return;
      const command = name.slice(articulation.length + 1);
      if (!this.bare.has(command)) this.bare.set(command, []);
      this.bare.get(command)!.push(i);
    });
  }

  /** Undefined where it is not there, or not unique. */
  lookUp(name: string): number | undefined {
    return this.full.get(name) ?? (this.bare.get(name)?.length === 1 ? this.bare.get(name)![0] : undefined);
  }

  find(name: string): number {
    const choices = this.full.has(name) ? [this.full.get(name)!] : (this.bare.get(name) ?? []);
    if (choices.length === 1) return choices[0];
    if (choices.length === 0) throw unknownName("control", name, this.full.keys());
    const names = choices.slice(0, 12).map((i) => show(this.controls[i].name));
    throw new RigError(`${choices.length} controls end in ${show(name)}; choose one of ${names.join(", ")}`);
  }
}
