// Usage: node validate.js BUNDLE

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

// Required, not imported, so that linting does not need these packages.
const load = createRequire(import.meta.url);
const openapi = load("@readme/openapi-parser");

/** @param {string} name */
const read = (name) => JSON.parse(readFileSync(join(process.argv[2] ?? ".", name), "utf8"));

const result = await openapi.validate(read("openapi.json"));
if (!result.valid) throw new Error(openapi.compileErrors(result));
await load("har-validator").har(read("network.har"));
