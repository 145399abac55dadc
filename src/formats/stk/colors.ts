import cssColors from "color-name";

/** The X11 colours that CSS lacks or gives another value, and the shades that do not follow from their plain colour. */
const X11 = `
  gray=bebebe grey=bebebe navyblue=000080 lightslateblue=8470ff green=00ff00 lightgoldenrod=eedd82 maroon=b03060
  violetred=d02090 purple=a020f0 antiquewhite1=ffefdb slateblue1=836fff royalblue1=4876ff steelblue1=63b8ff
  skyblue1=87ceff lightskyblue1=b0e2ff slategray1=c6e2ff lightsteelblue1=cae1ff lightblue1=bfefff
  paleturquoise1=bbffff cadetblue1=98f5ff turquoise1=00f5ff darkslategray1=97ffff darkseagreen1=c1ffc1
  seagreen1=54ff9f palegreen1=9aff9a olivedrab1=c0ff3e darkolivegreen1=caff70 khaki1=fff68f lightgoldenrod1=ffec8b
  goldenrod1=ffc125 darkgoldenrod1=ffb90f rosybrown1=ffc1c1 indianred1=ff6a6a sienna1=ff8247 burlywood1=ffd39b
  wheat1=ffe7ba tan1=ffa54f chocolate1=ff7f24 firebrick1=ff3030 brown1=ff4040 salmon1=ff8c69 darkorange1=ff7f00
  coral1=ff7256 hotpink1=ff6eb4 pink1=ffb5c5 lightpink1=ffaeb9 palevioletred1=ff82ab maroon1=ff34b3
  violetred1=ff3e96 orchid1=ff83fa plum1=ffbbff mediumorchid1=e066ff darkorchid1=bf3eff purple1=9b30ff
  mediumpurple1=ab82ff thistle1=ffe1ff hotpink2=ee6aa7 hotpink3=cd6090 hotpink4=8b3a62`;
const X11_COLORS = new Map(
  X11.trim()
    .split(/\s+/)
    .map((entry) => entry.split("=") as [string, string]),
);

/** X11's shades 1 to 4 are these fractions of the first. */
const SHADES = [1, 238 / 255, 205 / 255, 139 / 255];

/** Red, green and blue from 0 to 255, for `%RRRGGGBBB` in decimal or an X11 name. */
export function parseColor(text: string): number[] | null {
  const decimal = /^%(\d{3})(\d{3})(\d{3})$/.exec(text)?.slice(1).map(Number);
  if (decimal) return decimal.every((channel) => channel <= 255) ? decimal : null;
  const [, name, number] = /^([a-z]+)(\d*)$/.exec(text.toLowerCase().replaceAll(" ", "")) ?? [];
  if (!name) return null;
  if (number === "" || X11_COLORS.has(name + number)) return named(name + number);
  if (name === "gray" || name === "grey")
    return Number(number) <= 100 ? [0, 0, 0].fill(Math.round(Number(number) * 2.55)) : null;
  const shade = SHADES[Number(number) - 1] as number | undefined;
  const first = named(`${name}1`) ?? named(name);
  return shade && first ? first.map((channel) => Math.round(channel * shade)) : null;
}

function named(name: string): number[] | null {
  const hex = X11_COLORS.get(name);
  if (hex) return [0, 2, 4].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return Object.hasOwn(cssColors, name) ? [...cssColors[name as keyof typeof cssColors]] : null;
}
