// The registry's two ways into a tool. This module is loaded after the tool's own.

/** The tool as data. */
export function declarationOfTool() {
  return {
    ...defaultExport,
    runs: typeof defaultExport.run === "function" && typeof defaultExport.text === "function",
  };
}

/**
 * @param {Json} args
 * @param {boolean} withFields
 */
export async function invokeTool(args, withFields) {
  try {
    const fields = await defaultExport.run(args);
    const text = defaultExport.text(fields, args);
    if (typeof (text ?? "") !== "string") throw new TypeError("a tool's text must return a string, and at once.");
    return { text, fields: withFields ? fields : undefined };
  } catch (error) {
    const { code, message, fields } = /** @type {Fault} */ (Object(error));
    if (fields === undefined) throw error;
    return { failure: { code, message }, fields: withFields ? fields : undefined };
  }
}
