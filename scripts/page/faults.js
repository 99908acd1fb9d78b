/** A failure that reaches the caller under one of the contract's codes. */
export class PageFault extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}
