import { lines } from "../lib/text.js";

/** @param {string} text @param {number} limit */
const brief = (text, limit) => (text.length > limit ? `${text.slice(0, limit)}… (${text.length} chars)` : text);

/** @param {Json} request */
function requestLine({ id, method, url, status, failed }) {
  const outcome = failed ? `${status ? `${status} ` : ""}FAIL ${failed}` : (status ?? "pending");
  return `[${id}] ${method} ${brief(url, 160)} → ${outcome}`;
}

/** @param {Json} list */
function listText({ items, matches, total, assets, recording, gaps }) {
  if (!total && !recording) return "Nothing is recorded. Run site_network with start, then use or reload the page.";
  return lines(
    `${items.length} of ${matches === total ? total : `${matches} matches in ${total}`} requests${recording ? ", still recording" : ""}.`,
    ...items.map((/** @type {Json} */ item) =>
      lines(requestLine(item) + (item.trigger ? ` (${item.trigger})` : ""), item.match && `  ${item.match}`),
    ),
    assets && `Not stored: ${assets} pages and assets.`,
    ...gaps.map((/** @type {string} */ gap) => `Gap: ${gap}`),
  );
}

/** @param {string} title @param {Json} side @param {number} limit */
function sideText(title, { headers, body, note, partial, truncated }, limit) {
  const remark = [partial && "partial", truncated && "cut", note].filter(Boolean).join(", ");
  return lines(
    `${title} headers:`,
    ...Object.entries(headers).flatMap(([name, values]) =>
      values.split("\n").map((/** @type {string} */ value) => `  ${name}: ${value}`),
    ),
    (body || remark) && `${title} body${remark && ` (${remark})`}:`,
    body && brief(body, limit),
  );
}

/** @param {Json} entry */
function entryText(entry) {
  const { trigger, messages = [] } = entry;
  return lines(
    requestLine(entry),
    trigger && `Trigger: ${trigger.action} on '${trigger.name}' (${trigger.selector})`,
    entry.frame && `Frame: ${entry.frame}`,
    entry.worker && `Worker: ${entry.worker}`,
    sideText("Request", entry.request, 4000),
    sideText("Response", entry.response, 20000),
    messages.length && `Last ${Math.min(messages.length, 40)} of ${messages.length} messages:`,
    ...messages
      .slice(-40)
      .map((/** @type {Json} */ m) => `  ${m.sent ? "→" : "←"} ${brief(m.data ?? `${m.binaryBytes} bytes`, 500)}`),
  );
}

/** @type {Tool} */
export default {
  name: "site_network",
  description:
    "Record API calls: start, use the page, then list or get one by id. query searches URLs and bodies. status: 404, 4xx or failed.",
  hints: {},
  input: {
    type: "object",
    properties: {
      action: { type: "string", enum: ["list", "get", "start", "stop", "clear"], default: "list" },
      query: { type: "string" },
      method: { type: "string" },
      status: { oneOf: [{ type: "number" }, { type: "string" }] },
      limit: { type: "number", default: 50 },
      id: { type: "string" },
      pageId: { type: "string" },
      tab: { type: "number" },
    },
  },
  run({ action, pageId, tab, query, method, status, limit, id }) {
    const filter = { query, method, status: String(status ?? ""), limit: Math.trunc(Math.min(limit, 1e6)) };
    const own = action === "list" ? filter : action === "get" ? { id } : {};
    return host.call(`network.${action}`, { pageId, tab, ...own });
  },
  text(fields, { action }) {
    if (action === "list") return listText(fields);
    if (action === "get") return entryText(fields.entry);
    if (action === "start") return "Recording. Use or reload the page, then list the requests or run site_capture.";
    return action === "stop" ? `Stopped, with ${fields.requests} requests recorded.` : "The buffer is empty.";
  },
};
