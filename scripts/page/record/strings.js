// The strings of a record, each once.

import { dom } from "../aria/dom.js";
import { PageFault } from "../faults.js";

const maxRecordChars = 64_000_000;
export const maxRecordStringChars = 2_100_000;

export class RecordStrings {
  all = [""];
  /** How many of them the host has been sent. */
  sent = 0;
  #ids = new Map([["", 0]]);
  #chars = 0;

  /** @param {string} text */
  intern(text) {
    let id = this.#ids.get(text);
    if (id === undefined) {
      const kept = text.length > maxRecordStringChars ? text.slice(0, maxRecordStringChars) : text;
      this.#chars += kept.length;
      if (this.#chars > maxRecordChars) throw tooLargeToRecord(`${maxRecordChars} characters`);
      id = this.all.push(kept) - 1;
      this.#ids.set(text, id);
    }
    return id;
  }
}

/** @type {{token: string, strings: RecordStrings} | undefined} */
let begunRecord;

/**
 * Returns a record's first strings: the inline scripts and styles, which are most of many a page's bytes.
 * They travel and are searched for secrets while the walk runs.
 * @param {string} token
 */
export function beginRecord(token) {
  const strings = new RecordStrings();
  for (const element of dom.queryAll(document, "script, style")) {
    const text = dom.firstChild(element);
    if (text instanceof Text) strings.intern(text.data);
  }
  strings.sent = strings.all.length;
  begunRecord = { token, strings };
  return strings.all;
}

/**
 * The strings that `beginRecord` sent, or none if that was for another record or in an earlier document.
 * @param {string} token
 */
export function takeRecordStrings(token) {
  const begun = begunRecord;
  begunRecord = undefined;
  return begun?.token === token ? begun.strings : new RecordStrings();
}

/** @param {string} limit */
export function tooLargeToRecord(limit) {
  return new PageFault(
    "LIMIT",
    `the document has more than ${limit}. Open a smaller view of it, such as one page of a list.`,
  );
}
