import { lines } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "browser_run_code",
  description:
    "Run the body of an async function with Playwright's `page`; return a value. " +
    "Also has console, fetch (in the tab) and `site` (site.capture(args), site.call(tool, args)). No Node; DOM only in page.evaluate.",
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      code: { type: "string" },
      timeoutMs: { type: "integer", default: 120000 },
    },
    required: ["pageId", "code"],
  },
  run: (args) => host.call("script.run", args),
  text: ({ output, logs }) => lines(output || "(no value)", logs.length > 0 && `Console:\n${logs.join("\n")}`),
};
