/**
 * Joins the lines that apply, one a line.
 * @param {...(string | false | 0 | null | undefined)} parts
 */
export function lines(...parts) {
  return parts.filter(Boolean).join("\n");
}
