// Turns a saved page into the output of a modern build, and then into the next release of it.

import { elementsAt } from "./probe.js";

/** How often each thing happens, to a class name, an id, an item of a list, a control or any element. */
const odds = {
  moduleClass: 0.2, // name__hash, rehashed by each release
  opaqueClass: 0.15, // css-hash, likewise
  renamedClass: 0.04,
  generatedId: 0.04,
  renamedId: 0.04,
  wrapped: 0.02,
  unwrapped: 0.02,
  banner: 0.015,
  inserted: 0.04,
  removed: 0.04,
  swapped: 0.01,
  reworded: 0.05,
  relinked: 0.02,
};

const words = "amber basket canyon delta ember forest garden harbour island jungle kernel lantern meadow north".split(
  " ",
);

/** @type {Map<Element, string[]>} */
const authoredClasses = new Map();
/** @type {Set<Element>} */
const numbered = new Set();

/** @param {string} seed */
function generator(seed) {
  let state = [...seed].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619), 2166136261);
  const next = () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
  };
  /** @type {(choices: ArrayLike<string>) => string} */
  const pick = (choices) => choices[Math.floor(next() * choices.length)] ?? "";
  /** @type {(length: number, alphabet: string) => string} */
  const hash = (length, alphabet) => Array.from({ length }, () => pick(alphabet)).join("");
  return { next, pick, hash };
}

const base36 = "0123456789abcdefghijklmnopqrstuvwxyz";
const base62 = `${base36}ABCDEFGHIJKLMNOPQRSTUVWXYZ`;

const inBody = () => [...document.body.querySelectorAll(":not(script, style, svg *, select *)")];

/**
 * @param {number} seed
 * @param {number} release
 */
function compile(seed, release) {
  /** @type {(name: string) => string} */
  const compiled = (name) => {
    const fate = generator(`${seed} ${name}`).next();
    const { hash, pick } = generator(`${seed} ${name} ${release}`);
    if (fate < odds.moduleClass) return `${name}__${hash(5, base62)}`;
    if (fate < odds.moduleClass + odds.opaqueClass) return `css-${hash(6, base36)}`;
    return fate > 1 - odds.renamedClass && release > 1 ? `${pick(words)}-${pick(words)}` : name;
  };
  for (const [element, names] of authoredClasses) element.setAttribute("class", names.map(compiled).join(" "));

  const { hash } = generator(`${seed} ids ${release}`);
  for (const [n, element] of inBody()
    .filter((element) => numbered.has(element))
    .entries()) {
    element.id = [`ember${n + 100}`, `:r${n.toString(32)}:`, `field-${hash(8, base36)}`][n % 3] ?? "";
  }
}

/** @param {number} seed */
export function build(seed) {
  const { next } = generator(`${seed} build`);
  for (const element of inBody()) {
    if (element.classList.length > 0) authoredClasses.set(element, [...element.classList]);
    if (!element.id && next() < odds.generatedId) numbered.add(element);
  }
  compile(seed, 1);
}

/** @param {Element} element */
function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) if (walker.currentNode.textContent?.trim()) nodes.push(walker.currentNode);
  return nodes;
}

/**
 * A new item: the same markup as a neighbour, with other words, links and ids.
 * @param {Element} item
 * @param {ReturnType<typeof generator>} random
 */
function anotherItem(item, { pick, hash }) {
  const copy = /** @type {Element} */ (item.cloneNode(true));
  const sources = [item, ...item.querySelectorAll("*")];
  const phrase = () => `${pick(words)} ${pick(words)} ${pick(words)}`;
  for (const node of textNodes(copy)) node.textContent = phrase();
  for (const [n, element] of [copy, ...copy.querySelectorAll("*")].entries()) {
    const source = /** @type {Element} */ (sources[n]);
    if (authoredClasses.has(source)) authoredClasses.set(element, authoredClasses.get(source) ?? []);
    if (numbered.has(source)) numbered.add(element);
    for (const { name } of [...element.attributes]) {
      if (["href", "src"].includes(name)) element.setAttribute(name, `/${pick(words)}/${hash(5, "0123456789")}`);
      else if (/^(title|alt|aria-label)$/.test(name)) element.setAttribute(name, phrase());
      else if (/^(id|name|for|data-.*)$/.test(name)) element.removeAttribute(name);
    }
  }
  return copy;
}

/**
 * Adds a word, changes one, or changes them all.
 * @param {Element} control
 * @param {ReturnType<typeof generator>} random
 */
function reword(control, { next, pick }) {
  const [how, word] = [next(), pick(words)];
  /** @type {(text: string) => string} */
  const reworded = (text) => (how < 0.4 ? `${text} ${word}` : how < 0.8 ? text.replace(/\S+/, word) : word);
  const [node] = textNodes(control);
  if (node) node.textContent = reworded(node.textContent ?? "");
  for (const name of ["aria-label", "title", "placeholder"]) {
    const text = control.getAttribute(name);
    if (text) control.setAttribute(name, reworded(text));
  }
}

/** @param {Element} element */
function isItem(element) {
  const alike = [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === element.localName && other.classList[0] === element.classList[0],
  );
  return alike && element.querySelectorAll("*").length < 60 && element.textContent?.trim();
}

/**
 * Makes the next release, and returns where the elements at some places went, or -1.
 * @param {number} seed
 * @param {number[]} places
 */
export function redeploy(seed, places) {
  const random = generator(`${seed} release`);
  /** @type {(what: keyof typeof odds) => boolean} */
  const happens = (what) => random.next() < odds[what];
  const subjects = elementsAt(places);
  const items = new Set(inBody().filter(isItem));
  for (const element of inBody()) {
    if (items.has(element)) {
      if (happens("inserted")) element.before(anotherItem(element, random));
      if (happens("swapped")) element.nextElementSibling?.after(element);
      if (happens("removed")) element.remove();
    } else if (element.matches("div, section, nav, ul, form, table, a, button, input")) {
      if (happens("banner"))
        element.before(Object.assign(document.createElement("div"), { textContent: "Now with more" }));
      if (happens("wrapped")) {
        const wrapper = document.createElement(element.matches("a, button, input") ? "span" : "div");
        element.before(wrapper);
        wrapper.append(element);
      } else if (element.matches("div:not([id], [role], [tabindex], [onclick])") && happens("unwrapped")) {
        element.replaceWith(...element.childNodes);
      }
    }
    if (element.matches("a, button, input, summary") && happens("reworded")) reword(element, random);
    if (element.matches("a[href]") && happens("relinked"))
      element.setAttribute("href", `/go/${random.hash(6, "0123456789")}`);
    if (element.id && happens("renamedId")) element.id = `${random.pick(words)}-${element.id}`;
  }
  compile(seed, 2);
  const now = [...document.querySelectorAll("*")];
  return subjects.map((element) => now.indexOf(element));
}
