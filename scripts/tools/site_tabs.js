import { lines } from "../lib/text.js";

/** @param {Json} tab */
function tabLine({ id, title, url, pageId, target, taken, connected, sleeping, windowType }) {
  const remarks = [
    pageId && `pageId: ${pageId}`,
    taken && "another session's",
    connected && "connected by the user",
    sleeping && "asleep",
    windowType !== "normal" && `${windowType} window`,
  ].filter(Boolean);
  const mark = target ? "* " : pageId ? "+ " : "";
  return `${mark}[${id}] ${title} — ${url}${remarks.length > 0 ? ` (${remarks.join(", ")})` : ""}`;
}

/**
 * @param {string} action
 * @param {Json} result
 */
function tabsSummary(action, result) {
  const { browser, tabs, target, tabId, notes = [] } = result;
  if (tabs) return lines(`browser: ${browser}`, ...tabs.map(tabLine), tabs.length === 0 && "No tab is open.");
  if (action === "diagnose") return JSON.stringify(result, null, 2);
  const done = { open: "Opened", claim: "Claimed", use: "Using", release: "Released", close: "Closed" }[action];
  if (!target) return `${done ?? "Focused"} tab ${tabId}.`;
  const heading = `${done} [${target.id}] ${target.title} — ${target.url}`;
  return lines(heading, `pageId: ${target.pageId}`, `browser: ${target.browser}`, ...notes);
}

/** @type {Tool} */
export default {
  name: "site_tabs",
  description:
    "List and manage tabs, in the user's own browser once its extension is paired. open, claim and use set the current page, which site_* tools default to. confirmed: the user agreed.",
  input: {
    type: "object",
    properties: {
      action: {
        type: "string",
        enum: ["list", "claim", "use", "release", "open", "close", "focus", "diagnose"],
        default: "list",
      },
      tabId: { type: "number" },
      pageId: { type: "string" },
      url: { type: "string" },
      browser: { type: "string", enum: ["launched", "remote", "extension", "desktop"] },
      confirmed: { type: "boolean" },
    },
  },
  timeoutMs: 120000,
  async run({ action, ...args }) {
    const result = await host.call(`tabs.${action}`, args);
    return { ok: true, summary: tabsSummary(action, result), ...result };
  },
  text: ({ summary }) => summary,
};
