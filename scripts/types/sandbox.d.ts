/** What runtime/script lends to lib/globals. A body cannot reach it. */
declare const native: {
  /** Takes "utf8", "latin1", "utf16le", "base64" or "hex". */
  encode(text: string, encoding: string): ArrayBuffer;
  /** Takes "latin1", or a name that `encodingName` gave. */
  decode(bytes: Uint8Array, encoding: string): string;
  /** Empty for a label that names no encoding. */
  encodingName(label: string): string;
  isUTF8(bytes: Uint8Array): boolean;
  /** Null for an invalid URL. */
  parseURL(url: string, base?: string): Record<string, string> | null;
  changeURL(href: string, part: string, value: string): Record<string, string>;
  compare(a: string, b: string, locale: string, sensitivity: string, numeric: boolean): number;
  randomize(bytes: Uint8Array): void;
  /** JSON with BigInts, cycles, and stand-ins for the objects that are not plain. */
  readable(value: unknown, standIn: (object: unknown) => unknown): string;
  log(line: string): void;
};
