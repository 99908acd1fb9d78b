import { lines } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "site_cursor",
  description: "Move the mouse, drawn for the user, to a viewport point in CSS pixels, and optionally click.",
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      tab: { type: "number" },
      x: { type: "number" },
      y: { type: "number" },
      click: { type: "boolean" },
      button: { type: "string", enum: ["left", "right", "middle"] },
    },
    required: ["x", "y"],
  },
  timeoutMs: 60000,
  async run(args) {
    const { x, y, click: clicked = false } = args;
    const { result } = await host.call("page.cursor", args);
    return { ok: true, summary: lines(`${clicked ? "Clicked at" : "Moved to"} (${x}, ${y}).`, result), x, y, clicked };
  },
  text: ({ summary }) => summary,
};
