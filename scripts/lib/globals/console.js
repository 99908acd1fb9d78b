import { readableStandIn } from "./readable.js";

/** @param {unknown} value */
function consoleText(value) {
  if (typeof value === "function") return `[Function ${value.name}]`;
  return typeof value !== "object" || value instanceof Error ? String(value) : native.readable(value, readableStandIn);
}

/** @param {unknown[]} values */
function consoleLine(values) {
  const [first, ...rest] = values;
  if (typeof first !== "string" || rest.length === 0) return values.map(consoleText).join(" ");
  const filled = first.replace(/%[sdifoOjc%]/g, (mark) => {
    if (mark === "%%") return "%";
    if (rest.length === 0) return mark;
    const value = rest.shift();
    if (mark === "%c") return "";
    return consoleText(mark === "%i" ? Math.trunc(Number(value)) : value);
  });
  return [filled, ...rest.map(consoleText)].join(" ");
}

export function createConsole() {
  /** @type {(level: string) => (...values: unknown[]) => void} */
  const at =
    (level) =>
    (...values) =>
      native.log(`[${level}] ${consoleLine(values)}`);
  const log = at("log");
  const error = at("error");
  const counts = Object.create(null);
  const starts = Object.create(null);
  const timeLog = (label = "default") => log(`${label}: ${Date.now() - starts[label]}ms`);
  return {
    log,
    error,
    warn: at("warn"),
    info: at("info"),
    debug: at("debug"),
    trace: at("debug"),
    group: log,
    groupCollapsed: log,
    groupEnd() {},
    dir: (/** @type {unknown} */ value) => log(value),
    table: (/** @type {unknown} */ value) => log(value),
    assert(/** @type {unknown} */ holds, /** @type {unknown[]} */ ...values) {
      if (!holds) error("Assertion failed", ...values);
    },
    count(label = "default") {
      counts[label] = (counts[label] ?? 0) + 1;
      log(`${label}: ${counts[label]}`);
    },
    time(label = "default") {
      starts[label] = Date.now();
    },
    timeLog,
    timeEnd: timeLog,
  };
}
