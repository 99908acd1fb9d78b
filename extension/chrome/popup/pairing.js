// Reads a pairing as users hand it over: bridge.json however an editor saved it, or text from the clipboard.

const MAX_FILE_BYTES = 4096;

/**
 * @param {string} text A token, or all of bridge.json.
 * @param {number} port Used unless the text has one.
 * @returns {{port: number, token: string} | null}
 */
export function parsePairing(text, port) {
  const token = text.match(/(?<![\w-])[\w-]{43}(?![\w-])/)?.[0];
  const chosen = Number(text.match(/"port"\s*:\s*(\d+)/)?.[1] ?? port);
  return token && chosen >= 1 && chosen <= 65535 ? { port: chosen, token } : null;
}

/** @param {File} file */
export async function readPairing(file) {
  // The file is ASCII, so UTF-16 differs from UTF-8 only by its zero bytes.
  return parsePairing((await file.slice(0, MAX_FILE_BYTES).text()).replaceAll("\0", ""), 0);
}
