import { lines } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "site_status",
  description: "Show the browser that site_tabs uses, this session's tabs, and what is being recorded.",
  hints: { readOnly: true },
  input: { type: "object", properties: {} },
  async run() {
    const status = await host.call("tabs.status", {});
    const summary = lines(
      `browser: ${status.browser} (${status.connected ? "connected" : "not connected yet"})`,
      status.problem,
      status.targets.length === 0 && "No tab is attached. Open or claim one with site_tabs.",
      ...status.targets.map((/** @type {Json} */ { id, pageId, title, url, recording, captured }) => {
        const traffic = recording || captured ? `, ${recording ? "recording, " : ""}${captured} requests` : "";
        return `${id === status.activeTabId ? "*" : "+"} [${id}] ${title} — ${url} (pageId: ${pageId}${traffic})`;
      }),
    );
    return { ok: true, summary, ...status };
  },
  text: ({ summary }) => summary,
};
