const SITE_METHODS = [
  "act",
  "capture",
  "check",
  "cursor",
  "inject",
  "network",
  "pick",
  "shot",
  "snapshot",
  "status",
  "tabs",
  "text",
];

/** The session's tools. Each resolves to its result's fields, and acts on the body's page unless told another. */
export function createSite() {
  /**
   * @param {string} tool
   * @param {object} args
   */
  const call = async (tool, args = {}) => {
    const { fields, text } = await host.call("script.tool", { tool, args });
    // The reply's text is at hand, but is not repeated when a body returns the fields.
    const result = { ...fields };
    return "text" in result ? result : Object.defineProperty(result, "text", { value: text });
  };
  /** @type {Record<string, (...args: any[]) => Promise<Json>>} */
  const site = { call };
  for (const name of SITE_METHODS) site[name] = (args) => call(`site_${name}`, args);
  return site;
}
