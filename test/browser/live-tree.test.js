import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { afterFrames, describeInBrowser, eventually } from "../support/browser.js";
import { expectNear } from "../support/checks.js";
import { project } from "../support/files.js";
import { bundleForPage } from "./page-bundle.js";

const GLOBALS = `
  export * as lib from "../../src/index.ts";
  export * from "../../src/view/index.ts";
  export { clipPlot, liveMotionPlot, livePlot, motionPlot } from "../../src/plot/index.ts";
  export { view3d } from "../../src/three/index.ts";
  export { workbench } from "../../src/workbench/index.ts";`;

/** Globals for the code that the tests run in the page: a walker, its undo history, and things to mount on it. */
async function definePageHelpers(walker) {
  const { lib } = window;
  const rig = await lib.parseRig(walker, { name: "walker.bvh" });
  document.body.style = "margin: 0; height: 100vh";
  Object.assign(window, {
    rig,
    undoHistory: lib.createHistory(rig),
    selection: lib.input({ nodes: ["LeftLeg"] }),
    show: (element) => (window.shown = document.body.appendChild(element)),
    createSword: () =>
      lib.createRig({
        nodes: [{ name: "blade", mesh: 0 }],
        meshes: [{ primitives: [{ positions: [0, 0, 10, 30, 0, 10, 0, 30, 10], material: 0 }] }],
        materials: [{ color: [1, 0, 0, 1] }],
      }),
    createGripper: () =>
      lib.createRig({
        nodes: [
          { name: "palm" },
          { name: "jaw", parent: "palm", position: [20, 0], steps: [{ type: "translate", axis: [0, 1], control: "grip" }] },
          { name: "claw", parent: "jaw", position: [20, 0] },
        ],
        controls: [{ name: "grip", min: 0, max: 10 }],
        clips: [{ name: "pinch", curves: [{ control: "grip", times: [0, 1], values: [0, 10] }] }],
      }), // prettier-ignore
    inFailedBatch(edit) {
      try {
        lib.batch(() => (edit(), JSON.parse("{")));
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
      }
    },
    /** Whether a 3D view's picture has the sword's red, and how many pixels have the body's blue. */
    async colorsOf(view) {
      const image = await createImageBitmap(await view.toBlob());
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      const count = (more, less) => data.filter((_, i) => i % 4 === 0 && data[i + more] > data[i + less] + 30).length;
      return { hasRed: count(0, 2) > 20, blue: count(2, 0) };
    },
  });
}

describeInBrowser("what shows a rig follows its tree", (open) => {
  let library;
  beforeAll(async () => void (library = await bundleForPage(GLOBALS)));

  async function pageWith(script) {
    const page = await open("about:blank");
    await page.addScriptTag({ content: library });
    await page.evaluate(definePageHelpers, readFileSync(project("examples/walker.bvh"), "utf8"));
    await run(page, script);
    return page;
  }

  /** Runs some statements, and lets the frame pass in which views are built again. */
  async function run(page, script) {
    await page.evaluate(`(async () => { ${script} })()`);
    await afterFrames(page, 2);
  }

  const row = (page, name) => page.getByRole("treeitem", { name, exact: true });
  const named = (page, name) => page.getByRole("button", { name, exact: true });
  const focused = (page) => page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.lastChild.data");

  test("the 3D view keeps its camera through a mount, a removal, a failed batch and undo", async () => {
    const page = await pageWith("show(view3d(rig, { width: 240, height: 240, grid: false }))");
    const colors = (view = "shown") => page.evaluate(`colorsOf(${view})`);
    const [plain, camera] = [await colors(), await page.evaluate("shown.saveCamera()")];
    await run(page, 'rig.mount(createSword(), { parent: "Spine" })');
    const armed = await colors();
    expect([plain.hasRed, armed.hasRed, armed.blue > plain.blue / 2]).toEqual([false, true, true]);
    await run(page, 'inFailedBatch(() => rig.node("Spine").remove())');
    expect(await colors()).toEqual(armed);
    await run(page, 'rig.node("LeftUpLeg").remove()');
    expect((await colors()).blue).toBeLessThan(0.95 * armed.blue);
    // A new view shows the same, though its selection names a node that is gone.
    const fresh = await colors("view3d(rig, { width: 240, height: 240, selection, trails: selection })");
    expect([fresh.hasRed, fresh.blue > plain.blue / 2]).toEqual([true, true]);
    await run(page, "undoHistory.undo(), undoHistory.undo()");
    expect([await colors(), await page.evaluate("shown.saveCamera()")]).toEqual([plain, camera]);
  });

  test("a click on the flesh of a bare rig that is mounted on a meshed one selects its joint", async () => {
    const page = await pageWith(`window.rig = createSword();
      rig.mount(createGripper(), { parent: "blade", position: [0, -20, 0] });
      show(view3d(rig, { width: 300, height: 300, selection }))`);
    await page.mouse.click(...(await page.evaluate("shown.toPixels([30, -20, 0])")));
    expect(await page.evaluate("selection.value.nodes")).toEqual(["jaw"]);
  });

  test("the figure redraws every layer under the same camera, keeps the focus, and goes on moving", async () => {
    const page = await pageWith(
      'show(figure(lib.thickBones(rig, { view: "side" }), { selection, axes: true, descriptors: true }))',
    );
    const head = () => named(page, "Head").evaluate((dot) => [dot.cx.baseVal.value, dot.cy.baseVal.value]);
    const mentions = async (name) => (await page.locator("svg").innerHTML()).split(name).length - 1;
    const [before, legMentions] = [await head(), await mentions("LeftLeg")];
    await named(page, "Head").focus();
    await run(page, 'rig.node("LeftUpLeg").remove()');
    expectNear(await head(), before, 0.02);
    expect([await mentions("LeftLeg"), await focused(page)]).toEqual([0, "Head"]);
    await run(page, 'undoHistory.undo(), rig.mount(createSword(), { parent: "Spine" })');
    expect([await mentions("LeftLeg"), await mentions("rgb(255,0,0)")]).toEqual([legMentions, 1]);
    expect(await page.getByRole("button", { pressed: true }).getAttribute("aria-label")).toBe("LeftLeg");
    const still = await head();
    await run(page, "rig.time.set(2)");
    expect(await head()).not.toEqual(still);
  });

  test("the node tree keeps its folding, scrolling and focus, and reveals a new node that is selected", async () => {
    const page = await pageWith('show(nodeTree(rig, selection)).style.height = "150px"');
    const scrolled = () => page.getByRole("tree").evaluate((list) => list.scrollTop);
    await row(page, "RightUpLeg").locator("span").click();
    await row(page, "LeftLeg").click();
    await page.getByRole("tree").evaluate((list) => (list.scrollTop = 40));
    await run(page, 'rig.add({ name: "hat", parent: "Head" })');
    expect([await row(page, "hat").count(), await row(page, "RightLeg").count()]).toEqual([1, 0]);
    expect([await scrolled(), await focused(page)]).toEqual([40, "LeftLeg"]);
    await run(page, 'rig.node("LeftLeg").remove()');
    expect([await page.getByRole("treeitem", { selected: true }).count(), await focused(page)]).toEqual([0, "Hips"]);
    await run(page, 'rig.add({ name: "spur", parent: "RightFoot" }), selection.set({ nodes: ["spur"] })');
    expect(await row(page, "spur").getAttribute("aria-selected")).toBe("true");
  });

  test("a half-typed number survives an edit, but is never entered for another node", async () => {
    const page = await pageWith(`rig.mount(createGripper());
      selection.set({ nodes: ["Head", "LeftLeg"] });
      show(controlPanel(rig)), show(inspector(rig, selection))`);
    await page.getByLabel("grip, value").fill("7");
    await run(page, 'rig.mount(createGripper(), { prefix: "b_", parent: "Hips" })');
    await page.keyboard.press("Enter");
    expect([await page.evaluate('rig.control("grip").value'), await page.getByRole("slider").count()]).toEqual([7, 2]);
    await page.getByLabel("local scale x").fill("3");
    await run(page, 'rig.node("LeftLeg").remove()');
    await page.keyboard.press("Enter");
    expect(await page.locator("b").textContent()).toBe("Head");
    expect(await page.evaluate('rig.node("Head").local$.value.scale')).toEqual([1, 1, 1]);
  });

  test("the dataflow view gains and loses streams, and links a body that has not been read yet", async () => {
    const page = await pageWith(`window.rig = createGripper(), window.undoHistory = lib.createHistory(rig);
      show(dataflow(rig, { from: "jaw", streams: { outline: lib.thickBones(rig).outline$ } }))`);
    const stream = (name) => page.locator(`[data-stream="${name}"]`);
    const edgesToLastColumn = () =>
      page.$$eval("path", (paths) => paths.filter((path) => path.getBBox().x + path.getBBox().width > 820).length);
    expect(await edgesToLastColumn()).toBeGreaterThan(0);
    await run(page, 'rig.add({ name: "tag", parent: "claw" })');
    await run(page, 'rig.control("grip").set(3)');
    expect(await stream("worlds: tag").getAttribute("class")).toBe("lit");
    await run(page, 'rig.node("jaw").remove()');
    expect(await page.locator('[data-stream^="worlds"]').count()).toBe(0);
    await run(page, "undoHistory.undo()");
    expect(await stream("worlds: tag").count()).toBe(1);
  });

  test("every plot drops the series of a removed node, and has it again after undo", async () => {
    const page = await pageWith(`const nodes = ["LeftLeg", "Head"], quantities = nodes.map((angle) => ({ angle }));
      rig.time.set(1);
      window.plots = [
        clipPlot(rig, { nodes, panels: ["y"] }),
        motionPlot(rig, lib.analyse(rig, quantities)),
        livePlot(rig, { nodes, panels: ["y"] }),
        liveMotionPlot(rig, quantities),
      ].map(show)`);
    const listed = () => page.evaluate('plots.map((plot) => plot.textContent.match(/LeftLeg|Head/g)?.join() ?? "")');
    await eventually(listed).toEqual(Array(4).fill("LeftLeg,Head"));
    // The live plots now have a history for both, which must go too.
    await run(page, 'rig.time.set(1.1), rig.node("LeftLeg").remove()');
    await eventually(listed).toEqual(Array(4).fill("Head"));
    await run(page, 'rig.node("Head").remove(), rig.time.set(1.2)');
    await eventually(listed).toEqual(Array(4).fill(""));
    await run(page, "undoHistory.undo(), undoHistory.undo(), rig.time.set(1.3)");
    await eventually(listed).toEqual(Array(4).fill("LeftLeg,Head"));
    await page.mouse.click(800, 120);
    expect(await page.evaluate("rig.time.value")).toBeGreaterThan(2);
  });

  test("a panel that is disposed of stops, even with an edit waiting to be shown", async () => {
    const page = await pageWith(`window.panels = [
      figure(lib.thickBones(rig), { selection }), nodeTree(rig, selection), inspector(rig, selection),
      controlPanel(rig, selection), clipPicker(rig), dataflow(rig), clipPlot(rig, { nodes: ["LeftLeg"], panels: ["y"] }),
    ].map(show)`);
    await run(page, 'rig.mount(createGripper(), { parent: "Head" })');
    const before = await page.locator("body").innerHTML();
    await run(page, 'undoHistory.undo(), rig.node("LeftLeg").remove(), panels.forEach((panel) => panel.dispose())');
    const work = await page.evaluate("rig.work");
    await run(page, 'rig.time.set(2), selection.set({ nodes: ["Head"] })');
    expect([await page.locator("body").innerHTML(), await page.evaluate("rig.work")]).toEqual([before, work]);
  });

  test("the workbench follows a mount and a removal during playback, and Ctrl+Z takes them back", async () => {
    const page = await pageWith("show(workbench(rig))");
    const plotted = () => page.locator(".plots [data-name]").first().getAttribute("data-name");
    const clips = () => page.getByLabel("Clip", { exact: true }).locator("option").allTextContents();
    const status = page.getByRole("status", { name: "Model" });
    const [clipsAtFirst, statusAtFirst] = [await clips(), await status.textContent()];
    await page.getByLabel("View", { exact: true }).selectOption("side");
    await eventually(plotted).toBe("LeftLeg");
    await named(page, "Play").click();
    await run(page, 'rig.mount(createGripper(), { parent: "RightHand" }), rig.node("LeftUpLeg").remove()');
    await page.getByText("Select a node, and what to plot.").waitFor();
    await page.getByRole("slider", { name: "grip" }).waitFor();
    await eventually(clips).toContain("pinch");
    expect(await status.textContent()).not.toBe(statusAtFirst);
    await eventually(() => page.getByLabel("Relative to").textContent()).toContain("claw");
    await page.keyboard.press("Control+z");
    await page.keyboard.press("Control+z");
    await eventually(plotted).toBe("LeftLeg");
    await page.getByRole("heading", { name: "Controls" }).waitFor({ state: "hidden" });
    await eventually(clips).toEqual(clipsAtFirst);
    expect(await status.textContent()).toBe(statusAtFirst);
    expect(await named(page, "Pause").count()).toBe(1);
  });

  test("the workbench's live plot keeps its history, and a recording is one step to undo on the same rig", async () => {
    const page = await pageWith(`window.rig = createGripper(), rig.removeClip("pinch"), show(workbench(rig))`);
    const plot = await page.locator(".plots div:has(> svg)").elementHandle();
    await run(page, 'rig.addClip({ name: "spare" }), rig.add({ name: "tag", parent: "claw" })');
    await eventually(() => page.getByLabel("Relative to").textContent()).toContain("tag");
    expect(await plot.evaluate((element) => element.isConnected)).toBe(true);
    await named(page, "Record").click();
    await run(page, 'rig.control("grip").set(4)');
    await named(page, "Stop recording").click();
    const state = () => page.evaluate('[shown.rig === rig, rig.clip.value, rig.control("grip").value]');
    expect(await state()).toEqual([true, "recording", 0]);
    await named(page, "Undo").click();
    expect(await state()).toEqual([true, null, 4]);
  });
});
