// The rig for the pages in this folder. Serve them with: npx vite examples/web

import { parseRig } from "rigstream";
import text from "../walker.bvh?raw";

export const rig = await parseRig(text, { name: "walker.bvh" });
