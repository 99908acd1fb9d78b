import { lines } from "../lib/text.js";

const maxListedDrift = 80;

/**
 * @param {Json[]} items
 * @param {string[]} states
 */
function tallyStates(items, states) {
  const counts = states.map((state) => ({ state, count: items.filter((item) => item.state === state).length }));
  return counts.flatMap(({ state, count }) => (count ? [`${count} ${state}`] : [])).join(", ") || "none";
}

/** @param {Json} selector */
function selectorDrift({ i, line, state, element, hidden, selector, repair, note }) {
  return lines(
    `${state}: ${element} (${line ? `line ${line}` : `#${i}`}${hidden ? ", hidden" : ""})${note ? `; ${note}` : ""}`,
    `  was: ${selector}`,
    repair && `  use: ${repair}`,
  );
}

/** @param {Json} endpoint */
function endpointDrift({ state, method, path, operation, changes }) {
  return [`${state}: ${method} ${path}${operation ? ` ${operation}` : ""}`, ...changes].join("\n  ");
}

/**
 * @param {Json[]} items
 * @param {(item: Json) => string} describe
 */
function listDrift(items, describe) {
  const more = items.length - maxListedDrift;
  return lines(...items.slice(0, maxListedDrift).map(describe), more > 0 && `… and ${more} more, in the report.`);
}

/** @type {Tool} */
export default {
  name: "site_check",
  description:
    "Compare a capture bundle with the live site: broken selectors with repairs, API changes. A given pageId is checked as it stands, unless url is given.",
  input: {
    type: "object",
    properties: {
      bundle: { type: "string", description: "A capture's folder" },
      url: { type: "string" },
      script: { type: "string", description: "Check only this file's selectors" },
      pageId: { type: "string" },
      tab: { type: "number" },
    },
    required: ["bundle"],
  },
  timeoutMs: 180000,
  run: (args) => host.call("page.check", args),
  text({ url, drift, loginPage, loaded, selectors, endpoints, skipped = [], gaps = [], notes = [], report }, args) {
    const gapLines = gaps.map((/** @type {Json} */ gap) => `Gap: ${gap.detail}`);
    if (loginPage) {
      return lines(
        `${url} is a login page, not the page that was captured, so nothing was compared.`,
        "Sign in first (from a shell: --steps, or a --profile that keeps the login), then check again.",
        ...gapLines,
      );
    }
    /** @type {Json[]} */
    const broken = selectors.filter((/** @type {Json} */ item) => item.state !== "ok");
    const changed = endpoints.filter((/** @type {Json} */ item) => item.state !== "ok");
    const unchecked = (/** @type {Json} */ item) => `not checked: ${item.selector} (line ${item.line}); ${item.reason}`;
    return lines(
      `${drift ? "Drift" : "No drift"} on ${url}${loaded ? "" : ", as the tab stands"}.`,
      ...notes,
      `Selectors: ${tallyStates(selectors, ["ok", "moved", "missing", "ambiguous"])}.`,
      listDrift([...broken.filter((item) => !item.hidden), ...broken.filter((item) => item.hidden)], selectorDrift),
      listDrift(skipped, unchecked),
      !args.script && `Endpoints: ${tallyStates(endpoints, ["ok", "changed", "moved", "unseen", "new"])}.`,
      listDrift(changed, endpointDrift),
      ...gapLines,
      report && `Report: ${report}`,
    );
  },
};
