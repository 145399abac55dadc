// Live data: memory under a long feed, and script time under live plots.

import { createServer } from "vite";
import { executablePath, launchChromium } from "../test/support/chromium.js";
import { at, capture } from "./files.js";
import { runApart } from "./timing.js";

const HALF_A_FRAME = 1000 / 60 / 2;

export async function live() {
  reportFeedMemory();
  await reportLivePlots(capture().text);
}

function reportFeedMemory() {
  const megabytes = runApart("feed-memory.js").map((bytes) => bytes / 1e6);
  const growth = Math.max(...megabytes) / megabytes[0];
  console.log(
    `\nA 1 kHz feed, heap in MB after each of ten simulated minutes: ${megabytes.map((own) => own.toFixed(1)).join(" ")}`,
  );
  console.log(`The most is ${growth.toFixed(2)}× the first: ${growth < 1.1 ? "flat" : "NOT FLAT"}`);
}

async function reportLivePlots(text) {
  if (!executablePath) return console.log("\nLive plots are skipped: there is no Chromium.");
  const server = await createServer({
    root: at("page"),
    cacheDir: at("../node_modules/.vite/bench"),
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0, fs: { allow: [".", "../../dist", "../../node_modules"] } },
  });
  const [browser] = await Promise.all([launchChromium(), server.listen()]);
  try {
    const [url] = server.resolvedUrls.local;
    const [ours, peer] = [await scriptTime(browser, url, text), await scriptTime(browser, `${url}?plot`, text)];
    console.log(`\nSix live plots and the figure, script time a frame in Chromium: ${ours.toFixed(1)} ms`);
    console.log(`Half a 60 Hz frame is ${HALF_A_FRAME.toFixed(1)} ms: ${ours < HALF_A_FRAME ? "met" : "MISSED"}`);
    console.log(`Plot.plot on each frame takes ${peer.toFixed(1)} ms: ${(peer / ours).toFixed(1)}×`);
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}

/** The mean milliseconds over ten seconds, by Chromium's own count. */
async function scriptTime(browser, url, text) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const seconds = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration").value;
  const framesIn = (duration) =>
    page.evaluate(async (duration) => {
      const end = performance.now() + duration;
      let frames = 0;
      for (; performance.now() < end; frames++) await new Promise(requestAnimationFrame);
      return frames;
    }, duration);
  await page.goto(url);
  await page.waitForFunction(() => window.start);
  await page.evaluate((text) => window.start(text), text);
  await framesIn(3000);
  const [before, frames, after] = [await seconds(), await framesIn(10_000), await seconds()];
  await page.close();
  return (1000 * (after - before)) / frames;
}
