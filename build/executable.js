// tsc writes plain files, but the command has to be executable for `npx rigstream` to run in a checkout.

import { chmodSync, readFileSync } from "node:fs";

const { bin } = JSON.parse(readFileSync("package.json", "utf8"));
chmodSync(bin.rigstream, 0o755);
