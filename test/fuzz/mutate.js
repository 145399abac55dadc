// Seeded damage to a file: to its bytes, its words, its lines or, for JSON, its structure.

const NUMBERS = "0 -0 -1 1 2 3 0.5 -1e-30 1e-320 1e9 1e30 -1e30 1e38 1e308 4294967295 65536 NaN Infinity".split(" ");
const JUNK = [
  "",
  "{",
  "}",
  "<",
  ">",
  "/>",
  '"',
  "\n",
  "\0",
  "&",
  "&#0;",
  "#",
  "__proto__",
  "constructor",
  "<!--",
  "<?",
  "<!",
  ",",
  ";",
];
const VALUES = [null, true, "", "__proto__", "#0", [], {}, [[]], [null], { length: 1e9 }, ...NUMBERS.map(Number)];

/** Returns a function that gives whole numbers below its argument. */
export function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * below);
  };
}

export function mutate(bytes, random) {
  if (bytes.toString("latin1", 0, 4) === "glTF" && random(3) > 0) return mutateGlb(bytes, random);
  const text = bytes.toString("latin1");
  const ways = text.includes("\0")
    ? [inBytes]
    : text.startsWith("{")
      ? [inJson, inJson, inJson, inJson, inNumbers, inWords]
      : [inNumbers, inNumbers, inWords, inLines, inBytes];
  return Buffer.from(ways[random(ways.length)](text, random), "latin1");
}

const pick = (list, random) => list[random(list.length)];

function inBytes(text, random) {
  const at = random(text.length);
  const piece = pick(["\0\0\0\0", "\xff\xff\xff\xff", "\0\0\xc0\x7f", String.fromCharCode(random(256)), ""], random);
  return random(8) === 0 ? text.slice(0, at) : text.slice(0, at) + piece + text.slice(at + (piece.length || 1));
}

/** One number, or every one that is like it, which is how scales come to multiply. */
function inNumbers(text, random) {
  const words = text.split(/((?<![\w.])-?\d+\.?\d*(?![\w.]))/);
  const [at, number, everywhere] = [1 + 2 * random(words.length >> 1), pick(NUMBERS, random), random(3) === 0];
  return words.map((word, i) => (i === at || (everywhere && word === words[at]) ? number : word)).join("");
}

function inWords(text, random) {
  const words = text.split(/(?<=[\s"<>=,;])|(?=[\s"<>=,;])/);
  return words.toSpliced(random(words.length), 1, pick(random(2) ? JUNK : words, random)).join("");
}

function inLines(text, random) {
  const lines = text.split("\n");
  const from = random(lines.length);
  const copied = lines.slice(from, from + random(6));
  return lines
    .toSpliced(
      random(lines.length),
      random(3),
      ...Array(pick([1, 1, 12], random))
        .fill(copied)
        .flat(),
    )
    .join("\n");
}

function inJson(text, random) {
  let root;
  try {
    root = JSON.parse(text);
  } catch {
    return inWords(text, random);
  }
  const places = [];
  const visit = (owner) => {
    for (const key of Object.keys(owner).slice(0, 12)) {
      places.push([owner, key]);
      if (typeof owner[key] === "object" && owner[key] !== null) visit(owner[key]);
    }
  };
  visit(root);
  if (places.length === 0) return text;
  const [[owner, key], [otherOwner, otherKey]] = [pick(places, random), pick(places, random)];
  owner[key] = pick(
    [undefined, pick(VALUES, random), Number(pick(NUMBERS, random)), structuredClone(otherOwner[otherKey])],
    random,
  );
  return JSON.stringify(root);
}

/** Damages the JSON, and mends the container round it. */
function mutateGlb(bytes, random) {
  const length = bytes.length >= 20 ? bytes.readUInt32LE(12) : Infinity;
  if (20 + length > bytes.length) return bytes;
  const json = mutate(bytes.subarray(20, 20 + length), random);
  const whole = Buffer.concat([bytes.subarray(0, 20), json, bytes.subarray(20 + length)]);
  whole.writeUInt32LE(whole.length, 8);
  whole.writeUInt32LE(json.length, 12);
  return whole;
}
