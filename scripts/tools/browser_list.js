/** @type {Tool} */
export default {
  name: "browser_list",
  description: "List this session's pages, or all tabs.",
  hints: { readOnly: true },
  input: { type: "object", properties: { scope: { type: "string", enum: ["session", "all"], default: "session" } } },
  run: (args) => host.call("pages.list", args),
  text({ count, pages, warning }) {
    const brief = pages.map((/** @type {Json} */ { pageId, title, url, mine }) => ({
      pageId,
      title,
      url,
      mine: mine === false ? false : undefined,
    }));
    return JSON.stringify({ count, pages: brief, warning }, null, 2);
  },
};
