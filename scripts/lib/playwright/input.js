import { pwCall } from "./calls.js";
import { PW, PwObject, pwOptions } from "./declared.js";

/**
 * @param {PwObject} device
 * @param {string} member
 * @param {object} args
 * @param {object} [options]
 */
async function pwInput(device, member, args, options) {
  const method = device instanceof PwMouse ? "mouse" : "keyboard";
  await pwCall(device, member, device[PW], method, { action: member, ...args, ...pwOptions(device, member, options) });
}

export class PwKeyboard extends PwObject {
  /** @param {string} text */
  down(text) {
    return pwInput(this, "down", { text });
  }

  /** @param {string} text */
  up(text) {
    return pwInput(this, "up", { text });
  }

  /** @param {string} text */
  insertText(text) {
    return pwInput(this, "insertText", { text });
  }

  /** @param {[key: string, options?: object]} args */
  press(...[text, options]) {
    return pwInput(this, "press", { text }, options);
  }

  /** @param {[text: string, options?: object]} args */
  type(...[text, options]) {
    return pwInput(this, "type", { text }, options);
  }
}

export class PwMouse extends PwObject {
  /** @param {[x: number, y: number, options?: object]} args */
  click(...[x, y, options]) {
    return pwInput(this, "click", { x, y }, options);
  }

  /** @param {[x: number, y: number, options?: object]} args */
  dblclick(...[x, y, options]) {
    return pwInput(this, "dblclick", { x, y }, options);
  }

  /** @param {[x: number, y: number, options?: object]} args */
  move(...[x, y, options]) {
    return pwInput(this, "move", { x, y }, options);
  }

  /** @param {object} [options] */
  down(options) {
    return pwInput(this, "down", {}, options);
  }

  /** @param {object} [options] */
  up(options) {
    return pwInput(this, "up", {}, options);
  }

  /** @param {[deltaX: number, deltaY: number]} args */
  wheel(...[x, y]) {
    return pwInput(this, "wheel", { x, y });
  }
}
