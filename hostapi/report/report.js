// The script of report.html. Captured text reaches the document only as text nodes.

/**
 * @typedef {{i: number, kind: string, name: string, box?: number[], selectors: string[], locator?: string,
 *   score: number, reason: string, fragile?: boolean}} Control
 * @typedef {{method: string, path: string, calls: number, statuses?: number[], triggers?: string[],
 *   call?: string}} Endpoint
 * @typedef {{title: string, url: string, capturedAt: string, width: number, height: number, nodes: number,
 *   requests: number, leftOut: number, elements?: Control[], endpoints?: Endpoint[], variables?: string[][],
 *   colours?: string[], fonts?: string[], gaps?: {area: string, detail: string}[]}} Capture
 * @typedef {{i: number, selector: string, state: string, element?: string, line?: number, repair?: string,
 *   note?: string}} SelectorDrift
 * @typedef {{method: string, path: string, state: string, changes?: string[]}} EndpointDrift
 * @typedef {{url: string, checkedAt: string, selectors?: SelectorDrift[], endpoints?: EndpointDrift[]}} Drift
 * @typedef {{node: HTMLElement, box?: HTMLElement, text: string}} Row
 * @typedef {{tab: HTMLElement, count: HTMLElement, panel: HTMLElement, empty: HTMLElement, rows: Row[]}} View
 * @typedef {Node | string | false | undefined} Content
 */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Capture} */
const capture = JSON.parse(byId("capture").textContent ?? "");
/** @type {Drift | null} */
const drift = JSON.parse(byId("drift").textContent ?? "");
const controls = new Map(capture.elements?.map((control) => [control.i, control]));
const screenshot = /** @type {HTMLImageElement | null} */ (document.getElementById("screenshot"));
const search = /** @type {HTMLInputElement} */ (byId("search"));
/** @type {View[]} */
const views = [];

/**
 * @param {string} tag
 * @param {string} className
 * @param {Content[]} content
 */
function make(tag, className, ...content) {
  const node = Object.assign(document.createElement(tag), { className });
  for (const part of content) if (part) node.append(part);
  return node;
}

/** @type {(text: string, tone: string) => HTMLElement} */
function badge(text, tone) {
  const node = make("span", "badge", text);
  node.dataset.tone = tone;
  return node;
}

const note = (/** @type {string} */ text) => make("p", "note", text);
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const when = (/** @type {string} */ time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} text */
function copyable(text) {
  const code = make("code", "", text);
  const button = make("button", "", "Copy");
  button.ariaLabel = `Copy ${text}`;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      toast("Copied");
    } catch {
      getSelection()?.selectAllChildren(code);
      toast("Selected: press Ctrl+C or ⌘C to copy");
    }
  };
  return make("div", "copyable", code, button);
}

/** @param {string} text */
function toast(text) {
  byId("toast").textContent = text;
  byId("toast").animate({ opacity: [1, 1, 0], offset: [0, 0.8, 1] }, 1800);
}

/**
 * @param {Content[]} content
 * @returns {Row}
 */
function row(...content) {
  const node = make("div", "row", ...content);
  const parts = [...node.querySelectorAll("span, code, p")].map((part) => part.textContent);
  return { node, text: parts.join(" ").toLowerCase() };
}

/**
 * A row about an element, tied to its box on the page.
 * @param {Control | undefined} control
 * @param {string} tone
 * @param {Content[]} heading
 * @param {Content[]} content
 */
function controlRow(control, tone, heading, ...content) {
  const opener = make("button", "line", ...heading);
  opener.ariaExpanded = "false";
  const made = row(opener, ...content);
  const box = control?.box && drawBox(control, control.box, tone);
  const choose = (/** @type {HTMLElement | undefined} */ reveal) => {
    for (const chosen of document.querySelectorAll(".chosen")) {
      chosen.classList.remove("chosen");
      chosen.querySelector("[aria-expanded]")?.setAttribute("aria-expanded", "false");
    }
    made.node.classList.add("chosen");
    box?.classList.add("chosen");
    opener.ariaExpanded = "true";
    made.node.scrollIntoView({ block: "nearest" });
    reveal?.scrollIntoView({ block: "center" });
  };
  opener.onclick = () => choose(box);
  if (!box) return made;
  box.onclick = () => {
    choose(made.node);
    opener.focus({ preventScroll: true });
  };
  made.node.onpointerenter = () => box.classList.add("lit");
  made.node.onpointerleave = () => box.classList.remove("lit");
  return { ...made, box };
}

/** @type {(control: Control, box: number[], tone: string) => HTMLElement} */
function drawBox(control, [x, y, width, height], tone) {
  const box = make("div", "box", !screenshot && control.name);
  // Lengths are shares of the sheet's width, so they hold at any zoom and for a screenshot that was cut short.
  const share = (/** @type {number} */ length) => `${(100 * length) / capture.width}%`;
  Object.assign(box.style, {
    top: "0",
    left: share(x),
    marginTop: share(y),
    width: share(width),
    aspectRatio: `${width} / ${height}`,
    zIndex: Math.max(1, 100_000 - Math.round(Math.sqrt(width * height))), // small boxes stay within reach
  });
  box.dataset.tone = tone;
  const tip = byId("tip");
  box.onpointermove = ({ clientX, clientY }) => {
    tip.replaceChildren(`${control.kind} ${control.name}`, make("code", "", control.selectors[0]));
    tip.hidden = false;
    tip.style.left = `${Math.min(clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${Math.min(clientY + 18, innerHeight - tip.offsetHeight - 8)}px`;
  };
  box.onpointerleave = () => {
    tip.hidden = true;
  };
  byId("boxes").append(box);
  return box;
}

/** @param {Control} control */
function selectorRow(control) {
  const [best, ...others] = control.selectors;
  const heading = [
    badge(control.kind, "plain"),
    make("span", "name", control.name),
    !control.box && make("span", "note", "hidden"),
    badge(control.fragile ? `fragile ${control.score}` : `${control.score}`, control.fragile ? "warn" : "good"),
  ];
  const alternatives = [...others, ...(control.locator ? [control.locator] : [])].map(copyable);
  const more = make("div", "more", note(`Node ${control.i}: ${control.reason}`), ...alternatives);
  return controlRow(control, control.fragile ? "warn" : "", heading, copyable(best), more);
}

/** @param {Endpoint} endpoint */
function endpointRow({ method, path, calls, statuses, triggers, call }) {
  const outcomes = (statuses ?? []).map((status) =>
    badge(`${status || "failed"}`, status && status < 400 ? "good" : "bad"),
  );
  return row(
    make(
      "div",
      "line",
      badge(method, ""),
      make("code", "", path),
      make("span", "note", counted(calls, "call")),
      ...outcomes,
    ),
    ...(triggers?.length ? triggers.map((trigger) => note(`↳ ${trigger}`)) : [note("No action was seen to cause it.")]),
    call && make("details", "", make("summary", "note", "Call it from the tab"), copyable(call)),
  );
}

/** @type {(name: string, value: string) => Row} */
function themeRow(name, value) {
  const swatch = CSS.supports("color", value) && make("span", "swatch");
  if (swatch) swatch.style.backgroundColor = value;
  return row(make("div", "line", swatch, make("span", "name", name)), copyable(value));
}

function themeRows() {
  const isColour = (/** @type {string[]} */ [, value]) => Number(CSS.supports("color", value));
  const variables = (capture.variables ?? []).toSorted((a, b) => isColour(b) - isColour(a));
  return [
    ...variables.map(([name, value]) => themeRow(name, value)),
    ...(capture.colours ?? []).map((colour) => themeRow("Colour in use", colour)),
    ...(capture.fonts ?? []).map((font) => themeRow("Font in use", font)),
  ];
}

/** @param {SelectorDrift} change */
function selectorDriftRow({ i, selector, state, element, line, repair, note: remark }) {
  const control = controls.get(i);
  const tone = repair ? "warn" : "bad";
  const heading = [badge(state, tone), make("span", "name", element), make("span", "note", line ? `line ${line}` : "")];
  return controlRow(
    control,
    tone,
    heading,
    make("code", "old", selector),
    repair && copyable(repair),
    remark && note(remark),
  );
}

/** @param {Drift} checked */
function addDriftView({ url, checkedAt, selectors = [], endpoints = [] }) {
  const broken = selectors.filter(({ state }) => state !== "ok");
  const changed = endpoints.filter(({ state }) => state !== "ok" && state !== "unseen");
  const unseen = endpoints.filter(({ state }) => state === "unseen").length;
  const endpointRows = changed.map(({ method, path, state, changes = [] }) =>
    row(
      make("div", "line", badge(state, state === "new" ? "plain" : "bad"), make("code", "", `${method} ${path}`)),
      ...changes.map(note),
    ),
  );
  const holding = `${selectors.length - broken.length} of ${counted(selectors.length, "selector")} hold`;
  const remark = `Checked ${when(checkedAt)} against ${url}: ${holding}${unseen ? `; ${counted(unseen, "endpoint")} not called again` : ""}.`;
  addView("Drift", [...broken.map(selectorDriftRow), ...endpointRows], "Nothing has drifted.", remark);
}

/**
 * @param {string} name
 * @param {Row[]} rows
 * @param {string} ifNone
 * @param {string | false} [remark]
 */
function addView(name, rows, ifNone, remark) {
  const count = make("span", "");
  const tab = Object.assign(make("button", "", name, count), { role: "tab", id: `tab-${name}` });
  const empty = note(rows.length > 0 ? "Nothing here matches the search." : ifNone);
  const panel = Object.assign(make("div", "", remark && note(remark), empty), { role: "tabpanel" });
  for (const { node } of rows) panel.append(node);
  panel.setAttribute("aria-labelledby", tab.id);
  const view = { tab, count, panel, empty, rows };
  tab.onclick = () => show(view);
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) show(views[(views.indexOf(view) + step + views.length) % views.length]).focus();
  };
  views.push(view);
  byId("tabs").append(tab);
  byId("panels").append(panel);
}

/** @param {View} shown */
function show(shown) {
  for (const { tab, panel } of views) {
    panel.hidden = tab !== shown.tab;
    tab.ariaSelected = `${!panel.hidden}`;
    tab.tabIndex = panel.hidden ? -1 : 0;
  }
  filter();
  return shown.tab;
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const { count, panel, empty, rows } of views) {
    let found = 0;
    for (const { node, box, text } of rows) {
      node.hidden = !words.every((word) => text.includes(word));
      if (box) box.hidden = node.hidden || panel.hidden;
      if (!node.hidden) found++;
    }
    count.textContent = `${found}`;
    empty.hidden = found > 0;
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const { target } = event;
  if (event.key === "/" && target !== search) {
    event.preventDefault();
    search.focus();
  } else if (step && target instanceof Element && target.closest(".side")) {
    const openers = [...byId("panels").querySelectorAll(":scope > :not([hidden]) > .row:not([hidden]) > button")];
    const next = openers[openers.findIndex((opener) => opener.parentElement?.contains(target)) + step];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
    next.click();
  }
}

/** @param {boolean} dark */
function setScheme(dark) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  byId("scheme").ariaPressed = `${dark}`;
}

function showCapture() {
  document.title = `Capture of ${capture.title || capture.url}`;
  byId("title").textContent = capture.title || capture.url;
  byId("address").textContent = capture.url;
  const facts = [when(capture.capturedAt), counted(capture.nodes, "node"), counted(capture.requests, "request")];
  byId("facts").textContent = facts.join("  ·  ");
  byId("sheet").style.maxWidth = `${capture.width}px`;
  if (screenshot) {
    byId("sheet").prepend(screenshot);
  } else {
    byId("sheet").style.aspectRatio = `${capture.width} / ${capture.height}`;
    byId("stage").prepend(note("This capture has no screenshot, so only the boxes are drawn."));
  }

  if (drift) addDriftView(drift);
  const leftOut = capture.leftOut > 0 && `${counted(capture.leftOut, "more element")} can be found in dom.json.`;
  addView("Selectors", [...controls.values()].map(selectorRow), "The page has nothing to act on.", leftOut);
  addView("Endpoints", (capture.endpoints ?? []).map(endpointRow), "No API call was recorded.");
  addView("Theme", themeRows(), "No styles were recorded.");
  const gaps = (capture.gaps ?? []).map(({ area, detail }) =>
    row(make("div", "line", badge(area, "warn")), note(detail)),
  );
  addView("Gaps", gaps, "The capture lists nothing as missed.");
  show(views[0]);
}

showCapture();
search.oninput = filter;
document.onkeydown = onKey;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setScheme(prefersDark.matches);
setScheme(prefersDark.matches);
byId("scheme").onclick = () => setScheme(byId("scheme").ariaPressed !== "true");
