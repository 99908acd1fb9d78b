/** @type {Tool} */
export default {
  name: "browser_console",
  description: "Read the last lines of the page's console and uncaught errors, from a level up.",
  hints: { readOnly: true },
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      level: { type: "string", enum: ["error", "warning", "info", "debug"], default: "info" },
      limit: { type: "integer", default: 50 },
    },
    required: ["pageId"],
  },
  run: (args) => host.call("page.console", args),
  text: ({ messages }) => messages || "(no console messages)",
};
