import { lines } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "browser_snapshot",
  description: "Read a page and its frames as a tree of text and controls. Act on its refs (e12); they last.",
  hints: { readOnly: true },
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      maxChars: { type: "integer" },
      target: { type: "string", description: "Only this ref or selector" },
      interactive: { type: "boolean", description: "Only controls" },
      find: { type: "string", description: "Only lines with this text or /regex/" },
      diff: { type: "boolean", description: "Only changes since the last one" },
      urls: { type: "boolean" },
    },
    required: ["pageId"],
  },
  run: (args) => host.call("page.snapshot", args),
  text: ({ pageId, snapshot, truncated, maxChars, totalChars, snapshotPath, diff }, args) =>
    lines(
      `pageId: ${pageId}`,
      truncated &&
        `Cut to ${maxChars} of ${totalChars} characters${diff ? "" : ", keeping any dialog and what is on screen"}. ` +
          `Use find, target, interactive or maxChars, or read it all in ${snapshotPath}`,
      args.diff && !diff && "There is no earlier snapshot of this document to compare with.",
      diff ? "Changes:" : "Snapshot:",
      snapshot || (!truncated && (diff ? "(no changes)" : args.find ? "(no line matches)" : "(nothing is displayed)")),
    ),
};
