import { PNG } from "pngjs";
import { createServer } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { button, describeInBrowser, eventually } from "../support/browser.js";
import { project } from "../support/files.js";

describeInBrowser("examples/web", (open) => {
  let server;
  beforeAll(async () => {
    server = await createServer({ root: project("examples/web"), logLevel: "error", server: { port: 0 } });
    await server.listen();
  });
  afterAll(() => server?.close());
  const example = (name) => open(server.resolvedUrls.local[0] + name);

  test("the plain page's lamp goes on and off", async () => {
    const lamp = (await example("dom.html")).getByLabel("The left foot is down");
    for (const isDown of [true, false, true]) await eventually(() => lamp.isChecked()).toBe(isDown);
  });

  test("the React page changes the one height that a button moves", async () => {
    const page = await example("react.html");
    const heights = () => page.getByRole("listitem").allTextContents();
    await button(page, "Raise the left arm").waitFor();
    const before = await heights();
    await button(page, "Raise the left arm").click();
    const changed = async () => (await heights()).filter((text) => !before.includes(text));
    await eventually(changed).toEqual([expect.stringMatching(/^LeftHand/)]);
  });

  test("the three.js page draws the beads", async () => {
    const canvas = (await example("three.html")).locator("canvas");
    const colouredPixels = async () => {
      const { data } = PNG.sync.read(await canvas.screenshot());
      return data.filter((red, i) => i % 4 === 0 && Math.abs(red - data[i + 2]) > 40).length;
    };
    await eventually(colouredPixels).toBeGreaterThan(2000);
  });
});
