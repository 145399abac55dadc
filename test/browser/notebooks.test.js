import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, inject, onTestFinished, test } from "vitest";
import {
  afterFrames,
  boxOf,
  button,
  describeInBrowser,
  dropFiles,
  eventually,
  expectChange,
  scrub,
} from "../support/browser.js";
import { data, project } from "../support/files.js";
import { BVH, MDL, SCRIPT, URDF, VIRCHOR } from "../support/texts.js";

describeInBrowser("notebooks", (open) => {
  async function playground() {
    const page = await open("/");
    await button(page, "Pause").waitFor();
    const livePlot = page.locator(".row svg[aria-label^=Trajectories]");
    return {
      page,
      livePlot,
      body: page.locator(".body"),
      clipPlot: page.locator("svg:has(.cursor)"),
      status: page.getByRole("status").first(),
    };
  }

  test("Playground walks, pauses, scrubs, and plots the joint that is clicked", async () => {
    const { page, body, livePlot, clipPlot } = await playground();
    await expectChange([body, livePlot], () => afterFrames(page, 2));
    await button(page, "Pause").click();
    await afterFrames(page, 3);
    const paused = await body.innerHTML();
    await afterFrames(page, 5);
    expect(await body.innerHTML()).toBe(paused);

    await expectChange([body, livePlot, clipPlot], () => scrub(page, 5.5));
    await eventually(() => page.getByRole("timer").textContent()).toBe("5.50 / 6.60 s");
    await button(page, "RightHand").click();
    await button(page, "Head_End").click({ modifiers: ["Shift"] });
    for (const plot of [livePlot, clipPlot]) {
      await eventually(() => plot.locator("> text").allTextContents()).toEqual(["RightHand", "Head_End"]);
    }
    await expectChange([body], () => page.getByLabel("front", { exact: true }).check());
    await expectChange([body, livePlot], () => button(page, "Play").click());
  });

  test("Playground shows a dropped file, and keeps it when a bad one follows", async () => {
    const { page, body, livePlot, clipPlot, status } = await playground();
    const name = '<img src=x onerror="console.error(1)">';
    await dropFiles(page, { "mine.bvh": BVH.replace("Chest", name) });
    await eventually(() => status.textContent()).toBe("mine.bvh: 3 nodes, 2 bones.");
    await eventually(() => clipPlot.locator("> text").textContent()).toContain("onerror");
    await eventually(() => page.locator(".joints circle").count()).toBe(3);
    expect(await page.locator("img").count()).toBe(0);

    await dropFiles(page, { "cut.bvh": BVH.slice(0, -6) });
    await eventually(() => page.getByRole("alert").textContent()).toBe(
      "cut.bvh:20: frame 2 has 7 values, but the skeleton has 9 channels",
    );
    expect(await status.textContent()).toContain("mine.bvh");
    await expectChange([body, livePlot], () => scrub(page, 0.25));
  });

  test("Playground starts a parked interpolator of a chosen file", async () => {
    const { page, body, status } = await playground();
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "arm.xml", mimeType: "text/xml", buffer: Buffer.from(VIRCHOR) });
    await eventually(() => status.textContent()).toContain("arm.xml");
    await eventually(() => page.getByRole("timer").textContent()).toBe("0.00 s");
    await expectChange([body], () => button(page, "bend").click());
    await eventually(() => page.getByRole("timer").textContent()).toMatch(/ \/ 2\.00 s$/);
  });

  test.skipIf(!existsSync(data("")))("Playground plays a real capture, and shows its warning", async () => {
    const { page, body, livePlot, status } = await playground();
    await dropFiles(page, { "walk.bvh": readFileSync(data("bvh/cmu_12_01_walk.bvh"), "utf8") });
    await eventually(() => status.textContent()).toBe("walk.bvh: 38 nodes, 37 bones.");
    await eventually(() => page.getByRole("timer").textContent()).toMatch(/ \/ 4\.36 s$/);
    await eventually(() => page.locator("details li").textContent()).toContain("calibration pose");
    await expectChange([body, livePlot], () => afterFrames(page, 2));
  });

  test("Articulations has a slider for each control, which holds over the script and moves the plotted point", async () => {
    const page = await open("articulations.html");
    const [parts, plot] = [page.locator(".parts"), page.locator("svg[aria-label^=Trajectories]")];
    const valueOf = (name) => page.getByLabel(`${name}, value`).inputValue();
    await expectChange([parts, plot], () => scrub(page, 3));
    await eventually(() => page.getByRole("group", { name: "Controls" }).getByRole("slider").count()).toBe(6);
    await eventually(() => valueOf("InnerHinge.Fold")).toBe("-44");
    await expectChange([parts, plot], () => page.getByRole("slider", { name: "InnerHinge.Fold" }).fill("-10"));
    await expectChange([parts], () => scrub(page, 6));
    await afterFrames(page, 2);
    expect(await valueOf("InnerHinge.Fold")).toBe("-10");
    await button(page, "Release InnerHinge.Fold").click();
    await eventually(() => valueOf("InnerHinge.Fold")).toBe("0");

    const box = page.getByLabel("Gimbal.Elevation, value");
    await box.fill("500");
    await box.press("Enter");
    await eventually(async () => [await box.inputValue(), await box.getAttribute("title")]).toEqual([
      "70",
      "Clamped to its range, -70 to 70",
    ]);
    await page.getByLabel("Point").selectOption({ label: "Feed" });
    await eventually(() => plot.locator("> text").textContent()).toBe("Feed");
    await expectChange([parts], () => page.getByRole("button", { name: /^Sweep/ }).click());
  });

  test("Articulations takes a robot with its mesh, and a model and then its script", async () => {
    const page = await open("articulations.html");
    const sliders = () =>
      page
        .getByRole("group", { name: "Controls" })
        .getByRole("slider")
        .evaluateAll((all) => all.map((slider) => slider.ariaLabel));
    await button(page, "Pause").waitFor();
    const robot = URDF.replace(/<box.*?>/, '<mesh filename="package://r/meshes/arm.obj"/>');
    await dropFiles(page, { "arm.obj": "v 0 0 0\nv 2 0 0\nv 0 0 1\nf 1 2 3\n", "r.urdf": robot });
    await eventually(sliders).toEqual(["turn", "slide"]);
    await eventually(() => page.getByRole("timer").count()).toBe(0);
    await expectChange([page.locator(".parts")], () => page.getByRole("slider", { name: "turn" }).fill("1"));

    await dropFiles(page, { "c.mdl": MDL });
    await eventually(sliders).toContain("CylPrimArtic.Spin");
    await dropFiles(page, { "c.sama": SCRIPT });
    await eventually(() => page.getByRole("timer").textContent()).toMatch(/ \/ 5\.00 s$/);
  });

  test.skipIf(!existsSync(data("")))("the notebooks open a GLB, and a robot with COLLADA meshes", async () => {
    const { page, status } = await playground();
    await page.locator("input[type=file]").setInputFiles(data("gltf/Fox.glb"));
    await eventually(() => status.textContent()).toContain("Fox.glb");
    await page.getByLabel("Clip", { exact: true }).selectOption({ label: "Run" });
    await eventually(() => page.getByRole("timer").textContent()).toMatch(/ \/ 1\.16 s$/);
    await expectChange([page.locator(".parts")], () => afterFrames(page, 2));

    const robot = (path) => data(`urdf/example-robot-data/robots/ur_description/${path}`);
    const meshes = readdirSync(robot("meshes/ur5/visual")).map((name) => robot(`meshes/ur5/visual/${name}`));
    await page.locator("input[type=file]").setInputFiles([robot("urdf/ur5_robot.urdf"), ...meshes]);
    await eventually(() => status.textContent()).toContain("ur5_robot.urdf");
    await eventually(() => page.locator(".parts path").count()).toBeGreaterThan(7);
    expect(await page.locator("details").isHidden()).toBe(true);
  });

  test("Thick bones counts what the wrist recomputes, and a dragged descriptor shapes both arms", async () => {
    const page = await open("thick-bones.html");
    const bodies = [0, 1].map((i) => page.locator(".body").nth(i));
    const counts = () => page.locator("table td:not(:first-child)").allTextContents();
    await eventually(counts).toHaveLength(6);
    await expectChange(bodies, () => page.getByLabel("Wrist (°)").fill("40"));
    await eventually(counts).toEqual(["1", "1", "1", "1", "2 ●", "2 ●"]);

    const knob = page.getByLabel("upper, left descriptor 1").last();
    const { x, y, width } = await boxOf(knob);
    await expectChange(bodies, async () => {
      await knob.hover();
      await page.mouse.down();
      await page.mouse.move(x + width / 2, y + width / 2 - 40);
      await page.mouse.up();
    });
    await eventually(async () => (await boxOf(knob)).y).toBeCloseTo(y - 40, 0);
    await expectChange([bodies[1]], () => page.getByLabel("fore, right joint point").press("ArrowDown"));
  });

  test("Local and world shows −75°, and follows its sliders and its player", async () => {
    const page = await open("local-and-world.html");
    const worldRotation = () => page.locator("tr", { hasText: /^B\(/ }).locator("td").last().textContent();
    const moving = [page.locator(".body"), page.locator("svg[aria-label^=Trajectories]")];
    await eventually(worldRotation).toBe("-75°");
    await expectChange(moving, () => page.getByLabel("A, local (°)").fill("45"));
    await eventually(worldRotation).toBe("-45°");
    await expectChange(moving, () => scrub(page, 1.5));
    await eventually(worldRotation).toBe("85°");
    await expectChange(moving, () => button(page, "Play").click());
  });

  test("Dataflow lights up what a slider recomputed, and a stream is a cell's value", async () => {
    const page = await open("dataflow.html");
    const lit = () => page.locator(".lit").evaluateAll((dots) => dots.map((dot) => dot.dataset.stream));
    const streams = ["inputs: knuckle", "locals: finger", "worlds: finger", "bones: finger", "your streams: gap"];
    await page.locator(".observablehq--inspect", { hasText: "The hand is open." }).waitFor();
    await page.getByLabel("knuckle").first().fill("40");
    await eventually(async () => (await lit()).sort()).toEqual([...streams, "your streams: isPinching"].sort());
    await page.locator(".observablehq--inspect", { hasText: "The hand pinches." }).waitFor();
  });

  test("a bound input follows its control without holding it, drives it, and lets go with its cell", async () => {
    const page = await open("blank");
    const sources = ["index", "view/index"].map((entry) => `/@fs/${project(`src/${entry}.ts`)}`);
    const seen = await page.evaluate(`(async () => {
      const [{ parseRig }, { bindInput }] = await Promise.all(${JSON.stringify(sources)}.map((url) => import(url)));
      const scripts = [{ name: "m.sama", source: ${JSON.stringify(SCRIPT)} }];
      const rig = await parseRig(${JSON.stringify(MDL)}, { name: "m.mdl", scripts });
      const [spin, seen, { promise, resolve }] = [rig.control("Spin"), [], Promise.withResolvers()];
      const box = bindInput(Object.assign(document.createElement("input"), { type: "number" }), spin, promise);
      const type = (value) => ((box.value = value), box.dispatchEvent(new Event("input")));
      for (const step of [() => rig.time.set(3), () => rig.time.set(5), () => type(45), resolve, () => type(55), () => spin.set(90)]) {
        await step();
        seen.push([box.valueAsNumber, spin.value]);
      }
      return seen.join(" ");
    })()`);
    expect(seen).toBe("60,60 80,80 45,45 45,45 55,45 55,90");
  });

  test("a live plot and a figure redraw once for many commits in a frame, and not at all when idle or disposed of", async () => {
    const page = await open("blank");
    const sources = ["index", "plot/index", "view/index"].map((entry) => `/@fs/${project(`src/${entry}.ts`)}`);
    const redraws = await page.evaluate(`(async () => {
      const [{ createRig, thickBones }, { livePlot }, { figure }] = await Promise.all(${JSON.stringify(sources)}.map((url) => import(url)));
      const rig = createRig({ bones: [{ name: "b", vector: [1, 0] }] });
      const [plot, picture] = [livePlot(rig, { bones: ["b"] }), figure(thickBones(rig))];
      const counts = [0, 0];
      new MutationObserver((changes) => (counts[0] += changes.length)).observe(plot, { childList: true });
      new MutationObserver((changes) => (counts[1] += changes.length)).observe(picture.querySelector(".body path"), { attributeFilter: ["d"] });
      const after = async (action) => {
        counts.fill(0);
        action();
        for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
        return [...counts];
      };
      const burst = () => { for (let i = 1; i <= 50; i++) rig.node("b").set({ rotation: i }); };
      await after(() => {});
      return [await after(burst), await after(() => {}), await after(() => (plot.dispose(), picture.dispose(), burst()))];
    })()`);
    expect(redraws).toEqual([
      [1, 1],
      [0, 0],
      [0, 0],
    ]);
  });

  test("editing a cell's source updates the page", async () => {
    const path = project("notebooks/scratch.html");
    const source = readFileSync(project("notebooks/local-and-world.html"), "utf8");
    onTestFinished(() => rmSync(path, { force: true }));
    writeFileSync(path, source);
    const page = await open("scratch.html");
    await page.getByRole("cell", { name: "-75°" }).waitFor();
    writeFileSync(path, source.replace("rotation: 15", "rotation: 20"));
    await eventually(() => page.getByRole("cell", { name: "-70°" }).count()).toBe(1);
  });

  test("the server listens on loopback, and keeps the rest of the project to itself", async () => {
    const { address, url } = inject("notebooks");
    expect(address).toBe("127.0.0.1");
    const statusOf = async (path) => (await fetch(new URL(`/@fs/${project(path)}?raw`, url))).status;
    expect([await statusOf("examples/walker.bvh"), await statusOf("LICENSE")]).toEqual([200, 403]);
  });
});
