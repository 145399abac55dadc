import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { capture, lengthened } from "./files.js";
import { report } from "./report.js";
import { assertAgree, runApart } from "./timing.js";

/** Each read is a fresh process, as a user's first is. */
export function reading() {
  const { name, text } = capture();
  const folder = mkdtempSync(join(tmpdir(), "rigstream-"));
  try {
    const path = join(folder, "long.bvh");
    writeFileSync(path, lengthened(text, 20e6));
    const reads = Array.from({ length: 5 }, () => ["ours", "three"].map((who) => runApart("read-bvh.js", who, path)));
    assertAgree(reads[0][0].positions, reads[0][1].positions, "the readers");
    const roundsOf = (figure) => reads.map((pair) => pair.map((read) => read[figure]));
    const against = "three.js, BVHLoader";
    report(`Reading ${name}, repeated to 20 MB`, [
      { work: "time", against, unit: "ms", rounds: roundsOf("milliseconds"), must: 4, aim: 10 },
      { work: "peak memory", against, unit: "MB", rounds: roundsOf("megabytes"), must: 2, aim: 4 },
    ]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
