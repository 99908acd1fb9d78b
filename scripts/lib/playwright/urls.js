import { pwFault } from "./declared.js";

/** @typedef {string | RegExp | ((url: URL) => unknown)} URLMatch */

/**
 * A test for URLs, from a glob, a pattern or a predicate. No match at all accepts every URL.
 * @param {URLMatch | undefined} match
 * @returns {(url: string) => boolean}
 */
export function pwURLTest(match) {
  if (match === undefined || match === "") return () => true;
  if (typeof match === "function") return (url) => URL.canParse(url) && Boolean(match(new URL(url)));
  if (typeof match !== "string" && !(match instanceof RegExp)) {
    throw pwFault("a URL to match must be a glob, a regular expression or a function.");
  }
  const pattern = typeof match === "string" ? pwGlobPattern(match) : match;
  return (url) => url.search(pattern) >= 0;
}

/**
 * In a glob, `*` stays within a path segment, `**` crosses them and `{a,b}` is a choice. All else is literal.
 * @param {string} glob
 */
function pwGlobPattern(glob) {
  // A browser writes a bare origin with a slash after it.
  const whole = /^https?:\/\/[^/*]+$/.test(glob) ? `${glob}/` : glob;
  let inChoice = false;
  const source = whole.replace(/\\.|\/\*\*\/|\*+|[^\w]/g, (token) => {
    if (token === "/**/") return "/(?:.*/)?";
    if (token[0] === "*") return token.length > 1 ? ".*" : "[^/]*";
    if (token === "{" || token === "}") {
      inChoice = token === "{";
      return inChoice ? "(?:" : ")";
    }
    if (token === "," && inChoice) return "|";
    return token.slice(-1).replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  });
  return new RegExp(`^${source}$`);
}
