import { lines } from "../lib/text.js";

/**
 * @param {string} title
 * @param {string[]} items
 */
const section = (title, items) => items.length > 0 && `${title}:\n${items.join("\n")}`;

/** @param {Json} request */
const requestLine = ({ method, url, status, failure }) => `${method} ${url} → ${status ?? failure ?? "no answer yet"}`;

/** @type {Tool} */
export default {
  name: "site_inject",
  description:
    "Run JS (async function body or userscript) or CSS in a page. " +
    "persist: name to keep it under across reloads; alone, removes it.",
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      tab: { type: "number" },
      js: { type: "string" },
      css: { type: "string" },
      file: { type: "string" },
      world: { enum: ["sandbox", "page", "isolated"] },
      waitForSelector: { type: "string" },
      persist: { oneOf: [{ type: "string" }, { type: "boolean" }] },
      reload: { type: "boolean" },
      timeoutMs: { type: "number", default: 15000 },
    },
  },
  run: (args) => host.call("script.inject", args),
  text: ({ world, value, ran, styled, removed, persisted, logs, errors, requests }, { js, file, persist }) =>
    lines(
      styled && "Applied the CSS.",
      ran && `Ran in the ${world} world. Value: ${JSON.stringify(value)}`,
      !ran && (js || file) && world && "Not run on this page: the userscript's header rules its address out.",
      removed.length > 0 && `Removed ${removed.join(", ")}. What it did to this document stays until a reload.`,
      persist !== undefined && `Kept across reloads: ${persisted.join(", ") || "nothing"}.`,
      section("Errors", errors),
      section("Console", logs),
      section("Requests", requests.map(requestLine)),
    ),
};
