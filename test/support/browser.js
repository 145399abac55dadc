import { createServer } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { executablePath, launchChromium } from "./chromium.js";
import { project } from "./files.js";

if (!executablePath && process.env.REQUIRE_BROWSER) throw new Error("Chromium is required, but is not on the PATH");

/** A suite with the notebooks served as `npm start` serves them. `define` gets a function that opens one. */
export function describeInBrowser(title, define) {
  describe.skipIf(!executablePath)(
    executablePath ? title : `${title} (no Chromium: install it, or set CHROMIUM)`,
    () => {
      let browser, server;
      beforeAll(async () => {
        server = await createServer({
          configFile: project("notebooks/vite.config.js"),
          logLevel: "error",
          server: { port: 0 },
        });
        await server.listen();
        browser = await launchChromium();
      });
      afterAll(() => Promise.all([browser?.close(), server?.close()]));
      define(
        (path, tolerated) => openPage(browser, new URL(path, server.resolvedUrls.local[0]), tolerated),
        () => server,
      );
    },
  );
}

/** Any console error, failed cell or request beyond the server fails the test. */
async function openPage(browser, url, tolerated = /^$/) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  const problems = [];
  page.on(
    "console",
    (message) => message.type() === "error" && !tolerated.test(message.text()) && problems.push(message.text()),
  );
  page.on("pageerror", (error) => problems.push(error.message));
  await page.route(
    (request) => request.origin !== url.origin,
    (route) => (problems.push(route.request().url()), route.abort()),
  );
  onTestFinished(async () => {
    problems.push(...(await page.locator(".observablehq--error").allTextContents()));
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url.href);
  return page;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const scrub = (page, time) => page.getByRole("slider", { name: "Time" }).first().fill(String(time));

export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

/** Does something, and waits until every one of the elements looks different. */
export async function expectChange(locators, action) {
  const before = await Promise.all(locators.map((locator) => locator.innerHTML()));
  await action();
  for (const [i, locator] of locators.entries()) await eventually(() => locator.innerHTML()).not.toBe(before[i]);
}

/** Drops files, given as names and texts, on the page. */
export function dropFiles(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

export function afterFrames(page, frames) {
  return page.evaluate(async (frames) => {
    for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
  }, frames);
}
