import { lines } from "../lib/text.js";

/**
 * @param {Json} item
 * @param {number} index
 */
function controlLine({ tag, type, name, selector, disabled, checked, value }, index) {
  const states = `${checked ? " [checked]" : ""}${disabled ? " [disabled]" : ""}${value ? ` = ${JSON.stringify(value)}` : ""}`;
  return `${index + 1}. ${tag}${type ? `[${type}]` : ""} «${name}»${states} → ${selector}`;
}

/** @type {Tool} */
export default {
  name: "site_snapshot",
  description: "List a page's controls, each with a unique CSS selector that should outlast a reload.",
  hints: { readOnly: true },
  input: {
    type: "object",
    properties: { pageId: { type: "string" }, tab: { type: "number" }, limit: { type: "number", default: 120 } },
  },
  timeoutMs: 30000,
  async run(args) {
    const snapshot = await host.call("page.controls", args);
    const { url, title, total, returned, truncated, items } = snapshot;
    const summary = lines(
      `${title && `${title} — `}${url}`,
      truncated
        ? `The first ${returned} of ${total} controls. Raise limit (up to 400), or use browser_snapshot with find.`
        : `${total} ${total === 1 ? "control" : "controls"}`,
      ...items.map(controlLine),
    );
    return { ok: true, summary, snapshot };
  },
  text: ({ summary }) => summary,
};
