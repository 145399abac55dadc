import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { afterFrames, describeInBrowser, eventually } from "../support/browser.js";
import { expectNear } from "../support/checks.js";
import { project } from "../support/files.js";
import { SKINNED_VIRCHOR } from "../support/texts.js";

const FILES = {
  walker: readFileSync(project("examples/walker.bvh"), "utf8"),
  satellite: readFileSync(project("examples/satellite.mdl"), "utf8"),
  skin: SKINNED_VIRCHOR,
};

/** Counts what the page draws, and the buffers and textures that it holds. */
function spyOnWebGl() {
  const gl = (window.gl = { draws: 0, held: new Set(), uploaded: 0 });
  const wrap = (name, note) => {
    const original = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...args) {
      const result = original.apply(this, args);
      return (note(result, args, this), result);
    };
  };
  for (const name of ["drawElements", "drawArrays"])
    wrap(name, (_, __, context) => (gl.draws++, (gl.context = context)));
  wrap("createBuffer", (buffer) => gl.held.add(buffer));
  wrap("deleteBuffer", (_, [buffer]) => gl.held.delete(buffer));
  wrap("bufferSubData", (_, [, , array, , length]) => (gl.uploaded += length ?? array.length));
}

describeInBrowser("the 3D view", (open) => {
  /** A page with a view at its top left. `rig`, `view`, `selection` and `lib` are globals there. */
  async function viewOf(file, options = {}, prepare = spyOnWebGl) {
    const page = await open("/local-and-world.html");
    await page.locator("svg").first().waitFor();
    await page.evaluate(prepare);
    await page.addScriptTag({
      type: "module",
      content: `
        import * as lib from "/@fs${project("src/index.ts")}";
        import { view3d } from "/@fs${project("src/three/index.ts")}";
        const rig = await lib.parseRig(${JSON.stringify(FILES[file])});
        const selection = lib.input({});
        const view = view3d(rig, { width: 500, height: 500, selection, trails: selection, ...${JSON.stringify(options)} });
        document.querySelector("main").style.visibility = "hidden";
        document.body.append(Object.assign(view, { style: "position: fixed; left: 0; top: 0; background: white" }));
        Object.assign(window, { lib, rig, selection, view });`,
    });
    await page.waitForFunction("window.view");
    return page;
  }

  async function drag(page, from, to, release = true) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 4 });
    if (release) await page.mouse.up();
  }

  const middleOf = (bone) =>
    `view.toPixels(rig.bone("${bone}").value.head.map((part, i) => (part + rig.bone("${bone}").value.tail[i]) / 2))`;
  const colourAt = async (page, [x, y]) => [
    ...PNG.sync.read(await page.screenshot({ clip: { x, y, width: 1, height: 1 } })).data.subarray(0, 3),
  ];

  test("a click selects the limb under it, and Shift adds another", async () => {
    const page = await viewOf("walker");
    const [red, , blue] = await colourAt(page, await page.evaluate(middleOf("LeftForeArm")));
    expect(blue - red).toBeGreaterThan(30);
    await page.mouse.click(...(await page.evaluate(middleOf("LeftForeArm"))));
    await page.mouse.click(20, 20);
    await page.keyboard.down("Shift");
    await page.mouse.click(...(await page.evaluate(middleOf("Head"))));
    expect(await page.evaluate("selection.value.nodes")).toEqual(["LeftForeArm", "Head"]);
    await afterFrames(page, 3);
    expect(await colourAt(page, await page.evaluate('view.toPixels(rig.node("Head").value.position)'))).toEqual([
      0xe8, 0x59, 0x0c,
    ]);
  });

  test("a drag poses the limb as one step of undo, Escape cancels it, and a drag beside the body orbits", async () => {
    const page = await viewOf("walker");
    await page.evaluate("window.steps = lib.createHistory(rig), 0");
    const positions = () => page.evaluate("rig.nodes.map((node) => node.value.position)");
    const [before, hand] = [await positions(), await page.evaluate(middleOf("LeftHand"))];
    const goal = [hand[0] + 50, hand[1] - 110];
    await drag(page, hand, goal);
    expectNear(await page.evaluate(middleOf("LeftHand")), goal, 9);
    const names = await page.evaluate("rig.nodes.map((node) => node.name)");
    const after = await positions();
    expect(names.filter((_, i) => String(before[i]) !== String(after[i]))).toEqual([
      "LeftForeArm",
      "LeftHand",
      "LeftHand_End",
    ]);
    await page.evaluate("steps.undo()");
    expect(await positions()).toEqual(before);

    await drag(page, hand, goal, false);
    await page.keyboard.press("Escape");
    await page.mouse.up();
    await drag(page, [20, 250], [140, 250]);
    expect(await positions()).toEqual(before);
    expect(Math.abs((await page.evaluate(middleOf("LeftHand")))[0] - hand[0])).toBeGreaterThan(10);
  });

  test("a drag on a machine moves its controls, and a colour command repaints its part", async () => {
    const page = await viewOf("satellite", { trails: { nodes: [] }, grid: false });
    const dish = await page.evaluate('view.toPixels(rig.node("Dish").toWorld([0.2, -0.6, 0]))');
    await drag(page, dish, [dish[0] + 25, dish[1] - 15]);
    expect(
      await page.evaluate(
        "rig.controls.filter((control) => control.value !== control.initial).map(({ name }) => name)",
      ),
    ).toEqual(["Gimbal.Elevation", "Gimbal.Azimuth"]);
    await page.evaluate('rig.control("InnerHinge.Fold").set(0), rig.control("OuterHinge.Fold").set(0)');
    await afterFrames(page, 3);
    const beacon = await page.evaluate('view.toPixels(rig.node("Tip").value.position)');
    const [, green] = await colourAt(page, beacon);
    await page.evaluate('rig.control("Green").set(255)');
    await eventually(async () => (await colourAt(page, beacon))[1]).toBeGreaterThan(green + 80);
  });

  test("a skin is picked by its heaviest joint", async () => {
    const page = await viewOf("skin");
    await page.mouse.click(...(await page.evaluate("view.toPixels([1.9, 0.3, 5])")));
    expect(await page.evaluate("selection.value.nodes")).toEqual(["fore"]);
  });

  test("it draws once for many changes and not at all for none, uploads only what moved, and frees the GPU", async () => {
    const page = await viewOf("walker", { bones: false });
    const work = async (action) => {
      await page.evaluate(`gl.draws = gl.uploaded = 0; ${action}; 0`);
      await afterFrames(page, 4);
      return page.evaluate("[gl.draws, gl.uploaded]");
    };
    await work("rig.time.set(99)");
    expect([await work(""), await work("rig.time.set(100)")]).toEqual([
      [0, 0],
      [0, 0],
    ]);
    const [draws, uploaded] = await work('rig.node("LeftHand").set({ rotation: 30 })');
    const vertices = await page.evaluate("lib.thickBones3d(rig).value.primitives[0].positions.length / 3");
    expect([draws > 0, uploaded > 0, uploaded < (6 * vertices) / 5]).toEqual([true, true, true]);
    expect((await work('for (let i = 0; i < 9; i++) rig.node("LeftHand").set({ rotation: i })'))[0]).toBe(draws);
    await work('selection.set({ nodes: ["Head"] })');
    expect(await page.evaluate("gl.held.size")).toBeGreaterThan(5);
    await work("view.dispose()");
    expect(await page.evaluate("[gl.held.size, gl.context.isContextLost()]")).toEqual([0, true]);
    expect(await work("rig.time.set(1)")).toEqual([0, 0]);
  });

  test("without WebGL it is the flat figure, which still selects", async () => {
    const page = await viewOf("walker", {}, () => (HTMLCanvasElement.prototype.getContext = () => null));
    await page.getByRole("button", { name: "Head_End" }).click();
    expect(await page.evaluate("[view.is3d, selection.value.nodes]")).toEqual([false, ["Head_End"]]);
    expect(await page.locator("body > div .body path").count()).toBeGreaterThan(3);
  });

  test("Skinning shows how much volume each surface keeps", async () => {
    const page = await open("/skinning.html");
    const [bend, twist] = ["Bend, °", "Twist, °"].map((label) => page.getByLabel(label));
    await bend.fill("0");
    await twist.fill("180");
    await eventually(() => page.locator("figcaption").allTextContents()).toEqual([
      expect.stringMatching(/^Thick bones: 9[89]\.\d%/),
      expect.stringMatching(/^Linear blend: 80\.\d%/),
      expect.stringMatching(/^Dual quaternion: 99\.\d%/),
    ]);
  });

  test("Posing lists a hand pressed to the chest, undoes it, drops the ragdoll and gets it up", async () => {
    const page = await open("/posing.html");
    const panel = page.getByRole("region", { name: "Contacts" });
    const button = (name) => page.getByRole("button", { name });
    await eventually(() => panel.textContent()).toContain("the ground");
    const { x, y, width, height } = await page.locator("canvas").boundingBox();
    await drag(page, [x + 0.402 * width, y + 0.5 * height], [x + 0.5 * width, y + 0.31 * height]);
    await eventually(() => page.locator("output").last().textContent()).toMatch(/Spine.* hit Right/);
    await button("Undo").click();
    await eventually(() => panel.textContent()).not.toContain("Spine");
    await button("Drop the ragdoll").click();
    await eventually(() => panel.textContent()).toMatch(/(Spine1?|Hips\/\w+)the ground/);
    await button("Get up").click();
    await eventually(() => panel.textContent()).toContain("The body is animated");
  });
});
