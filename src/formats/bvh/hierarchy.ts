import { show } from "../../description/errors.js";
import { distinctNames } from "../../description/names.js";
import type { Vec3 } from "../../math/vector.js";
import { notANumber } from "../numbers.js";
import type { ReadContext } from "../read-context.js";
import type { Scanner } from "./scanner.js";

export interface Channel {
  readonly property: "position" | "rotation" | "scale";
  /** 0, 1 or 2 for x, y or z. */
  readonly axis: number;
}

export interface Joint {
  name: string;
  /** A joint's index, or -1. */
  readonly parent: number;
  readonly isEndSite: boolean;
  readonly line: number;
  offset: Vec3 | null;
  channels: Channel[] | null;
}

/** A name runs to the end of its line, or to a brace that opens the joint's block. */
const NAME = /[^\r\n]*?(?=\{(?:\s|offset|channels|$)|[\r\n]|$)/iy;

/** Reads up to `MOTION`. `columns` lists the joints in the order in which a row holds their channels. */
export function readHierarchy(scanner: Scanner, context: ReadContext): { joints: Joint[]; columns: Joint[] } {
  const joints: Joint[] = [];
  const columns: Joint[] = [];
  let open = -1;
  const unexpected = (word: string, expected: string): never =>
    context.fail(
      scanner.line,
      word === "" || (word !== "}" && scanner.at === scanner.text.length)
        ? `the file ends ${open < 0 ? "before its first joint" : `inside ${show(joints[open].name)}`}; it may be cut short`
        : `expected ${expected}, but found ${show(word)}`,
    );
  const number = (what: string): number => {
    if (!scanner.skipSpace()) unexpected("", "a number");
    const value = scanner.number();
    return Number.isNaN(value) ? context.fail(scanner.line, `in ${what}, ${notANumber(scanner.word())}`) : value;
  };
  const openJoint = (isEndSite: boolean): void => {
    const { line } = scanner;
    const given = scanner.matchHere(NAME)!.trim();
    if (!isEndSite && given === "") context.warn(line, 'a joint has no name, and is called "joint"');
    const name = isEndSite ? `${joints[open].name}_End` : given || "joint";
    open = joints.push({ name, parent: open, isEndSite, line, offset: null, channels: null }) - 1;
    context.enforce("nodes", joints.length, line);
    const brace = scanner.word();
    if (brace !== "{") unexpected(brace, `"{" after ${show(name)}`);
  };
  const readChannels = ({ name }: Joint): Channel[] => {
    const count = number(`the CHANNELS of ${show(name)}`);
    if (!Number.isInteger(count) || count < 0 || count > 9) {
      context.fail(scanner.line, `${show(name)} has ${count} channels, but a joint has from 0 to 9`);
    }
    return Array.from({ length: count }, (_, i) => {
      const word = scanner.word();
      const [, axis, property] =
        /^([xyz])(position|rotation|scale)$/.exec(word.toLowerCase()) ??
        unexpected(word, `channel ${i + 1} of ${count} of ${show(name)}, such as Xposition or Zrotation`);
      return { property: property as Channel["property"], axis: "xyz".indexOf(axis) };
    });
  };

  scanner.match(/hierarchy\b:?/iy);
  for (;;) {
    const word = scanner.word();
    const keyword = word.toUpperCase();
    const joint = joints[open] as Joint | undefined;
    if (!joint) {
      if (keyword === "ROOT") openJoint(false);
      else if (joints.length === 0) unexpected(word, "HIERARCHY and ROOT, which begin a BVH file");
      else if (keyword === "MOTION" || word === "") break;
      else if (keyword !== "HIERARCHY")
        context.fail(scanner.line, `expected MOTION or another ROOT, but found ${show(word)}`);
    } else if (keyword === "JOINT" || keyword === "END" || keyword === "ENDSITE") {
      openJoint(keyword !== "JOINT");
    } else if (keyword === "OFFSET" && !joint.offset) {
      const what = `the OFFSET of ${show(joint.name)}`;
      joint.offset = [number(what), number(what), number(what)];
    } else if (keyword === "CHANNELS" && !joint.channels) {
      joint.channels = readChannels(joint);
      columns.push(joint);
    } else if (keyword === "}") {
      if (!joint.offset) context.warn(joint.line, `${show(joint.name)} has no OFFSET, so it stands at its parent`);
      open = joint.parent;
    } else {
      unexpected(word, `JOINT, End Site or "}" in ${show(joint.name)}`);
    }
  }
  makeNamesUnique(joints, context);
  return { joints, columns };
}

/** Joints are named first, so that one called `Hand_End` keeps its name, and end sites follow a renamed parent. */
function makeNamesUnique(joints: Joint[], context: ReadContext): void {
  const named = joints.filter((joint) => !joint.isEndSite);
  distinctNames(named.map((joint) => joint.name)).forEach((name, i) => {
    if (name !== named[i].name)
      context.warn(named[i].line, `the name ${show(named[i].name)} repeats; this one is ${show(name)}`);
    named[i].name = name;
  });
  const ends = joints.filter((joint) => joint.isEndSite);
  const names = distinctNames([
    ...named.map((joint) => joint.name),
    ...ends.map((end) => `${joints[end.parent].name}_End`),
  ]);
  ends.forEach((end, i) => (end.name = names[named.length + i]));
}
