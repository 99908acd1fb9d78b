// goja has no locale data. The browser has it all, so it does the formatting; only sorting is too chatty for that.

/**
 * @param {string} type "Date", or a constructor of Intl.
 * @param {unknown[]} init
 * @param {string} method
 * @param {unknown[]} args
 */
function askBrowserIntl(type, init, method, args) {
  const { value, error } = host.callSync("script.intl", { type, init, method, args });
  if (error) throw new (error.name === "RangeError" ? RangeError : TypeError)(error.message);
  return value;
}

/**
 * JSON has no NaN, BigInt, sets or dates, but Intl reads a number from its digits and a date from its time.
 * @param {string} type
 * @param {unknown} value
 */
function intlArgument(type, value) {
  if (type === "DateTimeFormat") return `${Number(value ?? Date.now())}`;
  if (type === "ListFormat") return [.../** @type {Iterable<string>} */ (value ?? [])];
  return typeof value === "number" || typeof value === "bigint" ? `${value}` : value;
}

const INTL_METHODS = {
  NumberFormat: ["format", "formatToParts", "formatRange"],
  DateTimeFormat: ["format", "formatToParts", "formatRange"],
  RelativeTimeFormat: ["format", "formatToParts"],
  ListFormat: ["format", "formatToParts"],
  PluralRules: ["select"],
  DisplayNames: ["of"],
};

/**
 * @param {string | string[]} [locales]
 * @param {{sensitivity?: string, numeric?: boolean}} [options]
 */
function IntlCollator(locales = [], options = {}) {
  const { sensitivity = "variant", numeric = false, ...rarer } = options;
  const locale = [locales].flat()[0] ?? "en";
  const needsBrowser = Object.keys(rarer).length > 0;
  return {
    compare: (/** @type {unknown} */ a, /** @type {unknown} */ b) =>
      needsBrowser
        ? askBrowserIntl("Collator", [locales, options], "compare", [`${a}`, `${b}`])
        : native.compare(`${a}`, `${b}`, locale, sensitivity, numeric),
  };
}

export function createIntl() {
  /** @type {Record<string, unknown>} */
  const intl = { Collator: IntlCollator };
  for (const [type, methods] of Object.entries(INTL_METHODS)) {
    // biome-ignore lint/complexity/useArrowFunction: it is called with `new`
    intl[type] = function (/** @type {unknown} */ locales = [], options = {}) {
      /** @type {(method: string) => (...args: unknown[]) => unknown} */
      const bound =
        (method) =>
        (first, ...rest) =>
          askBrowserIntl(
            type,
            [locales, options],
            method,
            [first, ...rest.slice(0, 1)].map((arg) => intlArgument(type, arg)),
          );
      return Object.fromEntries([...methods, "resolvedOptions"].map((method) => [method, bound(method)]));
    };
  }
  return intl;
}

/** Makes the built-in methods that take a locale honour it. */
export function localizeBuiltins() {
  /**
   * @this {number | bigint}
   * @param {unknown} locales
   */
  function formatNumber(locales = [], options = {}) {
    return askBrowserIntl("NumberFormat", [locales, options], "format", [`${this}`]);
  }
  Number.prototype.toLocaleString = formatNumber;
  BigInt.prototype.toLocaleString = formatNumber;
  for (const method of /** @type {const} */ (["toLocaleString", "toLocaleDateString", "toLocaleTimeString"])) {
    Date.prototype[method] = function (/** @type {unknown} */ locales = [], options = {}) {
      return askBrowserIntl("Date", [`${this.getTime()}`], method, [locales, options]);
    };
  }
  String.prototype.localeCompare = function (other, /** @type {any} */ locales = [], /** @type {any} */ options = {}) {
    return IntlCollator(locales, options).compare(this, other);
  };
}
