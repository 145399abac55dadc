// What all XML formats share: the errors for malformed text, and the lines that the limits name.

import { parseRig } from "rigstream";
import { expect, test } from "vitest";

const read = (text, limits) => parseRig(text, { name: "f", limits });

test.each([
  ["several roots, with text between and after", '<node id="a"/> and <node id="b"></node> the end'],
  ["a declaration after a comment", '<!-- x -->\n<?xml version="1.0"?><node id="a"><node id="b"/></node>'],
  ["markup in a comment or in CDATA", '<node id="a"><!-- </node> --><![CDATA[<node>]]><node id="b"/></node>'],
  ["angle brackets in a value", '<node id="a" note="<node> 1 > 0"><node id="b"/></node>'],
])("%s is read", async (_, text) => {
  expect((await read(text)).nodes.map(({ name }) => name)).toEqual(["a", "b"]);
});

test.each([
  ["<node>\n<Inner>\n<x/>\n\n", "f:3: the file ends inside <Inner>, opened on line 2; it may be cut short"],
  ["<node>\n<a></a>\n<!-- <b> <c", "f:3: the file ends inside <node>, opened on line 1"],
  ["<node>\n<a>\n<![CDATA[ 1", "f:3: the file ends inside <a>, opened on line 2"],
  ['<node>\n<a>\n<b c="1', "f:3: the file ends inside <a>, opened on line 2"],
  ["<node>\n<a>\n</a", "f:3: the file ends inside <a>, opened on line 2"],
  ["<node/>\n<node id=", "f:2: the file ends inside a tag"],
  ["<node/>\n<!-- a > b>", "f:2: the file ends inside a tag"],
  ["</node>", "f:1: the XML is not well formed: </node> closes nothing"],
  ["<node></node>\n</a>\n<b c='", "f:2: the XML is not well formed: </a> closes nothing"],
  ["<node>\n<?note it's?></a>\n</node>", "f:2: the XML is not well formed: Expected closing tag 'node'"],
  ["<node><a></node>", "f:1: the XML is not well formed: Expected closing tag 'a'"],
  ['<node>\n<a b="1"\n b="2"/>\n</node>', "f:3: the XML is not well formed: Attribute 'b' is repeated"],
  ["<node>\nthis & that\n</node>", "f:2: the XML is not well formed: char '&' is not expected"],
  ["<node>\n<a/>\n<b/><?note it's?>\n<c/></node>", "f:3: the XML cannot be read: the markup after this element"],
  ["\n<!DOCTYPE a [<!WRONG>]>\n<node/>", "f:2: the XML cannot be read: Invalid DOCTYPE"],
  ["\n<COLLADA><node/></COLLADA>", "f:2: this is COLLADA, which is not read as a rig"],
  ["<!-- nothing -->", "f:1: this XML is empty"],
])("%j is refused with its line and cause", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test.each([
  ["at once", "", ""],
  ["after commented-out elements", `<!-- ${"<node><node/>".repeat(2000)} -->`, ""],
  ["before a long comment with markup in it", "", `<!-- ${"<node>\n".repeat(9000)} -->`],
  ["before a fault", "", `<a b='${"> ".repeat(9000)}`],
])("a limit names the line where it is passed: %s", async (_, before, after) => {
  const text = `${before}<node>\n<node>\n<node>\n<node/>${after}</node></node></node>`;
  await expect(read(text, { nesting: 2 })).rejects.toThrow(/^f:3: .* 2 levels of nesting/);
  await expect(read(text, { nodes: 3 })).rejects.toThrow(/^f:4: .* 3 nodes/);
});
