/** @type {Record<string, string | undefined>} */
const BUFFER_ENCODINGS = {
  utf8: "utf8",
  utf16le: "utf16le",
  ucs2: "utf16le",
  latin1: "latin1",
  binary: "latin1",
  ascii: "latin1",
  base64: "base64",
  base64url: "base64",
  hex: "hex",
};

function bufferEncoding(label = "utf8") {
  const encoding = BUFFER_ENCODINGS[label.toLowerCase().replace("-", "")];
  if (!encoding) throw new TypeError(`Unknown encoding: ${label}`);
  return encoding;
}

/** @param {ArrayBuffer | ArrayBufferView} data */
export function viewBytes(data) {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

/** The everyday part of Node's Buffer. For numbers in bytes there is DataView. */
export class Buffer extends Uint8Array {
  /**
   * @param {any} source
   * @param {any} [encodingOrOffset]
   * @param {number} [length]
   */
  static from(source, encodingOrOffset, length) {
    if (typeof source === "string") return new Buffer(native.encode(source, bufferEncoding(encodingOrOffset)));
    if (source instanceof ArrayBuffer) return new Buffer(source, encodingOrOffset, length);
    return new Buffer(source.type === "Buffer" ? source.data : source);
  }

  /**
   * @param {number} size
   * @param {number | string} [fill]
   */
  static alloc(size, fill = 0) {
    if (typeof fill === "number") return new Buffer(size).fill(fill);
    return Buffer.concat([Buffer.from(fill.repeat(size))], size);
  }

  /**
   * @param {Uint8Array[]} parts
   * @param {number} [length]
   */
  static concat(parts, length = parts.reduce((sum, part) => sum + part.length, 0)) {
    const joined = new Buffer(length);
    let offset = 0;
    for (const part of parts) {
      joined.set(part.subarray(0, length - offset), offset);
      offset = Math.min(offset + part.length, length);
    }
    return joined;
  }

  /**
   * @param {unknown} value
   * @returns {value is Buffer}
   */
  static isBuffer(value) {
    return value instanceof Buffer;
  }

  /**
   * @param {string | ArrayBuffer | ArrayBufferView} value
   * @param {string} [encoding]
   */
  static byteLength(value, encoding) {
    return (typeof value === "string" ? Buffer.from(value, encoding) : value).byteLength;
  }

  /**
   * @param {string} [label]
   * @param {number} [start]
   * @param {number} [end]
   * @returns {string}
   */
  toString(label, start, end) {
    const bytes = /** @type {any} */ (this.subarray(start, end));
    const encoding = bufferEncoding(label);
    if (label === "base64url") return bytes.toBase64({ alphabet: label, omitPadding: true });
    if (encoding === "base64") return bytes.toBase64();
    if (encoding === "hex") return bytes.toHex();
    return native.decode(bytes, encoding === "utf16le" ? "utf-16le" : encoding);
  }

  /** @param {Uint8Array} other */
  equals(other) {
    return native.decode(this, "latin1") === native.decode(other, "latin1");
  }

  /**
   * @param {any} sought
   * @param {number} [from]
   */
  indexOf(sought, from) {
    if (typeof sought === "number") return super.indexOf(sought, from);
    return this.toString("latin1").indexOf(Buffer.from(sought).toString("latin1"), from);
  }

  /**
   * @param {any} sought
   * @param {number} [from]
   */
  includes(sought, from) {
    return this.indexOf(sought, from) >= 0;
  }

  readUInt16BE(offset = 0) {
    return new DataView(this.buffer, this.byteOffset, this.length).getUint16(offset);
  }

  readUInt32BE(offset = 0) {
    return new DataView(this.buffer, this.byteOffset, this.length).getUint32(offset);
  }

  toJSON() {
    return { type: "Buffer", data: Array.from(this) };
  }
}

export class TextEncoder {
  encoding = "utf-8";

  encode(text = "") {
    return new Uint8Array(native.encode(`${text}`, "utf8"));
  }
}

export class TextDecoder {
  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    this.encoding = native.encodingName(label);
    if (!this.encoding) throw new RangeError(`The "${label}" encoding is not supported`);
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }

  /**
   * @param {ArrayBuffer | ArrayBufferView} data
   * @param {{stream?: boolean}} options
   */
  decode(data = new ArrayBuffer(0), { stream } = {}) {
    if (stream) throw new TypeError("TextDecoder's stream option is not supported. Join the chunks, then decode them.");
    const bytes = viewBytes(data);
    const text = native.decode(bytes, this.encoding);
    if (this.fatal && (this.encoding === "utf-8" ? !native.isUTF8(bytes) : text.includes("\ufffd"))) {
      throw new TypeError(`The encoded data was not valid for encoding ${this.encoding}`);
    }
    return !this.ignoreBOM && text.startsWith("\ufeff") ? text.slice(1) : text;
  }
}

/** @param {string} message */
function invalidCharacter(message) {
  return Object.assign(new Error(message), { name: "InvalidCharacterError" });
}

/** @param {string} text */
export function btoa(text) {
  if (/[\u0100-\uffff]/.test(text))
    throw invalidCharacter('btoa takes Latin-1. Use Buffer.from(text).toString("base64").');
  return Buffer.from(`${text}`, "latin1").toString("base64");
}

/** @param {string} base64 */
export function atob(base64) {
  try {
    return native.decode(/** @type {any} */ (Uint8Array).fromBase64(`${base64}`), "latin1");
  } catch {
    throw invalidCharacter("The string to be decoded is not correctly encoded.");
  }
}
