// Which fields hold a secret. Their values never enter a name, a snapshot or a bundle.

import { dom } from "./dom.js";
import { labelElementsOf } from "./labels.js";
import "./toggles.js";

/** @type {(input: HTMLInputElement) => boolean} */
const isOrWasPassword = Reflect.get(globalThis, "wasPasswordField");

const secretAutocomplete = /\b(?:(?:current|new)-password|one-time-code|cc-(?:number|csc|exp))\b/i;
const secretFieldWords =
  /(?:^| )(?:pass ?(?:word|wd|phrase|code)|pass|pwd?|pin|t?otp|[2m] ?fa|cv[vc]|csc|secret|api ?key|(?:access|auth|api) token|private key|(?:card|cc) ?(?:number|num|no)|(?:security|verification|one time|recovery) code)(?: |$)|пароль|密码|passwort|contraseña|mot de passe/;
const notSecretWords = /\b(?:boarding|hint|search|question)\b/;
const unfilledInputTypes = /^(?:button|checkbox|file|image|radio|reset|submit)$/;
/** The host learns nothing longer. */
const maxLearnedChars = 8192;
const typedInputTypes = new Set(["text", "tel", "number"]);

/**
 * Whether the element is a field for a password (shown or not), a card's numbers, a key or a one-time code.
 * @param {Element} element
 */
export function isSecretField(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  if (isOrWasPassword(element)) return true;
  if (!typedInputTypes.has(element.type)) return false;
  if (secretAutocomplete.test(element.getAttribute("autocomplete") ?? "")) return true;
  const labels = labelElementsOf(element).map(dom.text);
  const captions = [element.name, element.id, element.placeholder, element.ariaLabel ?? "", ...labels];
  return captions.some(namesSecret) || /^(?:disc|circle|square)$/.test(textSecurityOf(element));
}

/**
 * The scope's fields, displayed or not, whose values the host may have to learn. It judges a field by its name too.
 * @param {ParentNode} scope
 */
export function filledFieldsIn(scope) {
  const filled = [];
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (dom.queryAll(scope, "input,textarea"));
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i];
    const { value } = field;
    if (!value || value.length > maxLearnedChars || unfilledInputTypes.test(field.type)) continue;
    const [name, secret] = [(field.name || field.id).toWellFormed(), isSecretField(field)];
    if (name || secret) filled.push({ name, value: value.toWellFormed(), secret, hidden: field.type === "hidden" });
  }
  return filled;
}

/** @param {Element} element */
function textSecurityOf(element) {
  return getComputedStyle(element).getPropertyValue("-webkit-text-security");
}

/** @param {string} caption */
function namesSecret(caption) {
  const words = caption
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}2]+|2(?!\s?fa)/gu, " ");
  return secretFieldWords.test(words) && !notSecretWords.test(words);
}
