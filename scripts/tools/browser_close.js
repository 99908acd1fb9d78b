/** @type {Tool} */
export default {
  name: "browser_close",
  description: "Close a page. One that sitehand did not open needs confirmed.",
  hints: { destructive: true },
  input: {
    type: "object",
    properties: { pageId: { type: "string" }, confirmed: { type: "boolean" } },
    required: ["pageId"],
  },
  run: (args) => host.call("page.close", args),
  text: ({ pageId }) => `Closed ${pageId}.`,
};
