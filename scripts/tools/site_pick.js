import { lines } from "../lib/text.js";

/** @param {Json} pick */
function pickLines({ selector, ref, tag, text, note, url }) {
  return lines(
    `<${tag}>${text && ` ${JSON.stringify(text)}`} [ref=${ref}] on ${url}`,
    `selector: ${selector}`,
    note && `note: ${JSON.stringify(note)}`,
  );
}

/** @type {Tool} */
export default {
  name: "site_pick",
  description: "Have the user click an element and add a note (wait), or read earlier picks. Gives its selector.",
  hints: { readOnly: true },
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      tab: { type: "number" },
      action: { type: "string", enum: ["wait", "last", "list"], default: "wait" },
      timeoutMs: { type: "number", default: 90000 },
    },
  },
  timeoutMs: 125000,
  async run({ action, timeoutMs, ...page }) {
    if (action === "wait") {
      const pick = await host.call("page.pick", { ...page, timeoutMs });
      return { ok: true, summary: pickLines(pick), pick };
    }
    const picks = (await host.call("page.picks", page)).slice(action === "last" ? -1 : 0);
    return {
      ok: true,
      summary: picks.map(pickLines).join("\n\n") || "The user has picked nothing on this page.",
      picks,
    };
  },
  text: ({ summary }) => summary,
};
