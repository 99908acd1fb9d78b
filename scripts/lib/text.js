/**
 * Joins the lines that apply, one a line.
 * @param {...(string | false | 0 | null | undefined)} parts
 */
export function lines(...parts) {
  return parts.filter(Boolean).join("\n");
}

/**
 * The reply to an action: its verb, then what it set off.
 * @param {string} verb
 * @param {string} result
 */
export function actionText(verb, result) {
  return result ? `${verb}.\n${result}` : `${verb}: ok`;
}
