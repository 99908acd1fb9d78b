import { lines } from "../lib/text.js";

const maxGapsShown = 10;

/** @type {Tool} */
export default {
  name: "site_capture",
  description:
    "Save a redacted bundle: DOM, ranked selectors, styles, traffic and API notes. " +
    "To include an action's requests, first site_network start.",
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      tab: { type: "number" },
      selector: { type: "string", description: "Scope" },
      maxNodes: { type: "number" },
      settleMs: { type: "number", description: "Record this long first" },
      screenshot: { type: "boolean" },
      dir: { type: "string" },
    },
  },
  timeoutMs: 120000,
  run: (args) => host.call("page.capture", args),
  text: ({ dir, files, nodes, requests, gaps }) => {
    const named = files.filter((/** @type {string} */ name) => !name.startsWith("bodies/"));
    const bodies = files.length - named.length;
    return lines(
      `Captured ${nodes} nodes and ${requests} requests in ${dir}`,
      `Files: ${named.join(", ")}${bodies ? `, and ${bodies} in bodies/` : ""}`,
      "Read selectors.md and api.md first. report.html is for people.",
      ...gaps.slice(0, maxGapsShown).map((/** @type {Json} */ { area, detail }) => `Gap (${area}): ${detail}`),
      gaps.length > maxGapsShown && `${gaps.length - maxGapsShown} more gaps are in meta.json.`,
    );
  },
};
