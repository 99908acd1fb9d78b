// The types of `page`. Generated from scripts/lib/playwright/api.js by `go generate ./tests/pageapi`.
// biome-ignore-all format: generated
// biome-ignore-all lint: generated

export type Box = Point & Size;
export type Choice = string | ElementHandle | { value?: string; label?: string; index?: number };
export type ElementState = "visible" | "hidden" | "stable" | "enabled" | "disabled" | "editable";
export type FilePayload = { name: string; mimeType: string; buffer: Buffer };
export type Headers = Record<string, string>;
export type LoadState = "load" | "domcontentloaded" | "networkidle";
export type Many<T> = T | T[];
export type Point = { x: number; y: number };
export type RouteHandler = (route: Route, request: Request) => unknown;
export type Script = string | ((...args: any[]) => unknown);
export type Size = { width: number; height: number };
export type Text = string | RegExp;
export type URLMatch = Text | ((url: URL) => boolean);
export type Upload = string | FilePayload;

export interface PageEvents {
  close: Page;
  console: ConsoleMessage;
  crash: Page;
  dialog: Dialog;
  domcontentloaded: Page;
  download: Download;
  filechooser: FileChooser;
  frameattached: Frame;
  framedetached: Frame;
  framenavigated: Frame;
  load: Page;
  pageerror: Error;
  popup: Page;
  request: Request;
  requestfailed: Request;
  requestfinished: Request;
  response: Response;
}

export interface Finders {
  frameLocator(selector: string): FrameLocator;
  getByAltText(text: Text, options?: { exact?: boolean }): Locator;
  getByLabel(text: Text, options?: { exact?: boolean }): Locator;
  getByPlaceholder(text: Text, options?: { exact?: boolean }): Locator;
  getByRole(role: string, options?: { checked?: boolean; disabled?: boolean; exact?: boolean; expanded?: boolean; includeHidden?: boolean; level?: number; name?: Text; pressed?: boolean; selected?: boolean }): Locator;
  getByTestId(testId: Text): Locator;
  getByText(text: Text, options?: { exact?: boolean }): Locator;
  getByTitle(text: Text, options?: { exact?: boolean }): Locator;
  locator(selector: string | Locator, options?: { has?: Locator; hasNot?: Locator; hasNotText?: Text; hasText?: Text }): Locator;
}

export interface ElementMethods {
  check(options?: { force?: boolean; noWaitAfter?: boolean; position?: Point; timeout?: number; trial?: boolean }): Promise<void>;
  click(options?: { button?: "left" | "right" | "middle"; clickCount?: number; delay?: number; force?: boolean; modifiers?: ("Alt" | "Control" | "ControlOrMeta" | "Meta" | "Shift")[]; noWaitAfter?: boolean; position?: Point; steps?: number; timeout?: number; trial?: boolean }): Promise<void>;
  dblclick(options?: { button?: "left" | "right" | "middle"; delay?: number; force?: boolean; modifiers?: ("Alt" | "Control" | "ControlOrMeta" | "Meta" | "Shift")[]; noWaitAfter?: boolean; position?: Point; steps?: number; timeout?: number; trial?: boolean }): Promise<void>;
  dispatchEvent(type: string, eventInit?: any, options?: { timeout?: number }): Promise<void>;
  fill(value: string, options?: { force?: boolean; noWaitAfter?: boolean; timeout?: number }): Promise<void>;
  focus(options?: { timeout?: number }): Promise<void>;
  getAttribute(name: string, options?: { timeout?: number }): Promise<string | null>;
  hover(options?: { force?: boolean; modifiers?: ("Alt" | "Control" | "ControlOrMeta" | "Meta" | "Shift")[]; noWaitAfter?: boolean; position?: Point; timeout?: number; trial?: boolean }): Promise<void>;
  innerHTML(options?: { timeout?: number }): Promise<string>;
  innerText(options?: { timeout?: number }): Promise<string>;
  inputValue(options?: { timeout?: number }): Promise<string>;
  isChecked(options?: { timeout?: number }): Promise<boolean>;
  isDisabled(options?: { timeout?: number }): Promise<boolean>;
  isEditable(options?: { timeout?: number }): Promise<boolean>;
  isEnabled(options?: { timeout?: number }): Promise<boolean>;
  isHidden(options?: { timeout?: number }): Promise<boolean>;
  isVisible(options?: { timeout?: number }): Promise<boolean>;
  press(key: string, options?: { delay?: number; noWaitAfter?: boolean; timeout?: number }): Promise<void>;
  selectOption(values: Many<Choice> | null, options?: { force?: boolean; noWaitAfter?: boolean; timeout?: number }): Promise<string[]>;
  setChecked(checked: boolean, options?: { force?: boolean; noWaitAfter?: boolean; position?: Point; timeout?: number; trial?: boolean }): Promise<void>;
  setInputFiles(files: Many<Upload>, options?: { noWaitAfter?: boolean; timeout?: number }): Promise<void>;
  textContent(options?: { timeout?: number }): Promise<string | null>;
  type(text: string, options?: { delay?: number; noWaitAfter?: boolean; timeout?: number }): Promise<void>;
  uncheck(options?: { force?: boolean; noWaitAfter?: boolean; position?: Point; timeout?: number; trial?: boolean }): Promise<void>;
}

export interface SelectorMethods {
  check(selector: string, options?: { force?: boolean; noWaitAfter?: boolean; position?: Point; strict?: boolean; timeout?: number; trial?: boolean }): Promise<void>;
  click(selector: string, options?: { button?: "left" | "right" | "middle"; clickCount?: number; delay?: number; force?: boolean; modifiers?: ("Alt" | "Control" | "ControlOrMeta" | "Meta" | "Shift")[]; noWaitAfter?: boolean; position?: Point; steps?: number; strict?: boolean; timeout?: number; trial?: boolean }): Promise<void>;
  dblclick(selector: string, options?: { button?: "left" | "right" | "middle"; delay?: number; force?: boolean; modifiers?: ("Alt" | "Control" | "ControlOrMeta" | "Meta" | "Shift")[]; noWaitAfter?: boolean; position?: Point; steps?: number; strict?: boolean; timeout?: number; trial?: boolean }): Promise<void>;
  dispatchEvent(selector: string, type: string, eventInit?: any, options?: { strict?: boolean; timeout?: number }): Promise<void>;
  fill(selector: string, value: string, options?: { force?: boolean; noWaitAfter?: boolean; strict?: boolean; timeout?: number }): Promise<void>;
  focus(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<void>;
  getAttribute(selector: string, name: string, options?: { strict?: boolean; timeout?: number }): Promise<string | null>;
  hover(selector: string, options?: { force?: boolean; modifiers?: ("Alt" | "Control" | "ControlOrMeta" | "Meta" | "Shift")[]; noWaitAfter?: boolean; position?: Point; strict?: boolean; timeout?: number; trial?: boolean }): Promise<void>;
  innerHTML(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<string>;
  innerText(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<string>;
  inputValue(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<string>;
  isChecked(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<boolean>;
  isDisabled(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<boolean>;
  isEditable(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<boolean>;
  isEnabled(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<boolean>;
  isHidden(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<boolean>;
  isVisible(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<boolean>;
  press(selector: string, key: string, options?: { delay?: number; noWaitAfter?: boolean; strict?: boolean; timeout?: number }): Promise<void>;
  selectOption(selector: string, values: Many<Choice> | null, options?: { force?: boolean; noWaitAfter?: boolean; strict?: boolean; timeout?: number }): Promise<string[]>;
  setChecked(selector: string, checked: boolean, options?: { force?: boolean; noWaitAfter?: boolean; position?: Point; strict?: boolean; timeout?: number; trial?: boolean }): Promise<void>;
  setInputFiles(selector: string, files: Many<Upload>, options?: { noWaitAfter?: boolean; strict?: boolean; timeout?: number }): Promise<void>;
  textContent(selector: string, options?: { strict?: boolean; timeout?: number }): Promise<string | null>;
  type(selector: string, text: string, options?: { delay?: number; noWaitAfter?: boolean; strict?: boolean; timeout?: number }): Promise<void>;
  uncheck(selector: string, options?: { force?: boolean; noWaitAfter?: boolean; position?: Point; strict?: boolean; timeout?: number; trial?: boolean }): Promise<void>;
}

export interface BoxMethods {
  boundingBox(options?: { timeout?: number }): Promise<Box | null>;
  screenshot(options?: { animations?: "disabled" | "allow"; caret?: "hide" | "initial"; mask?: Locator[]; maskColor?: string; omitBackground?: boolean; path?: string; quality?: number; scale?: "css" | "device"; style?: string; timeout?: number; type?: string }): Promise<Buffer>;
  scrollIntoViewIfNeeded(options?: { timeout?: number }): Promise<void>;
  selectText(options?: { force?: boolean; timeout?: number }): Promise<void>;
}

export interface Queries {
  $(selector: string, options?: { strict?: boolean }): Promise<ElementHandle | null>;
  $$(selector: string): Promise<ElementHandle[]>;
  $$eval(selector: string, script: Script, arg?: any): Promise<any>;
  $eval(selector: string, script: Script, arg?: any): Promise<any>;
  waitForSelector(selector: string, options?: { state?: "attached" | "detached" | "visible" | "hidden"; strict?: boolean; timeout?: number }): Promise<ElementHandle | null>;
}

export interface DocumentMethods extends Finders, Queries, SelectorMethods {
  addScriptTag(options?: { content?: string; path?: string; type?: string; url?: URLMatch }): Promise<ElementHandle>;
  addStyleTag(options?: { content?: string; path?: string; url?: URLMatch }): Promise<ElementHandle>;
  content(): Promise<string>;
  dragAndDrop(source: string, target: string, options?: { force?: boolean; noWaitAfter?: boolean; sourcePosition?: Point; steps?: number; strict?: boolean; targetPosition?: Point; timeout?: number; trial?: boolean }): Promise<void>;
  evaluate(script: Script, arg?: any): Promise<any>;
  evaluateHandle(script: Script, arg?: any): Promise<ElementHandle>;
  goto(url: string, options?: { referer?: string; timeout?: number; waitUntil?: LoadState | "commit" }): Promise<Response | null>;
  setContent(html: string, options?: { timeout?: number; waitUntil?: LoadState | "commit" }): Promise<void>;
  title(): Promise<string>;
  url(): string;
  waitForFunction(script: Script, arg?: any, options?: { polling?: number | "raf"; timeout?: number }): Promise<JSHandle>;
  waitForLoadState(state?: LoadState, options?: { timeout?: number }): Promise<void>;
  waitForNavigation(options?: { timeout?: number; url?: URLMatch; waitUntil?: LoadState | "commit" }): Promise<Response | null>;
  waitForTimeout(milliseconds: number): Promise<void>;
  waitForURL(url: URLMatch, options?: { timeout?: number; waitUntil?: LoadState | "commit" }): Promise<void>;
}

export interface Page extends DocumentMethods {
  addInitScript(script: Script | { path?: string; content?: string }, arg?: any): Promise<void>;
  addListener<E extends keyof PageEvents>(event: E, listener: (value: PageEvents[E]) => unknown): this;
  ariaSnapshot(options?: { timeout?: number }): Promise<string>;
  bringToFront(): Promise<void>;
  close(): Promise<void>;
  consoleMessages(): Promise<ConsoleMessage[]>;
  context(): BrowserContext;
  emulateMedia(options?: { colorScheme?: "light" | "dark" | "no-preference" | null; contrast?: "more" | "no-preference" | null; forcedColors?: "active" | "none" | null; media?: "screen" | "print" | null; reducedMotion?: "reduce" | "no-preference" | null }): Promise<void>;
  exposeBinding(name: string, callback: (source: { context: BrowserContext; page: Page; frame: Frame }, ...args: any[]) => unknown): Promise<void>;
  exposeFunction(name: string, callback: (...args: any[]) => unknown): Promise<void>;
  frame(which: string | { name?: string; url?: URLMatch }): Frame | null;
  frames(): Frame[];
  goBack(options?: { timeout?: number; waitUntil?: LoadState | "commit" }): Promise<Response | null>;
  goForward(options?: { timeout?: number; waitUntil?: LoadState | "commit" }): Promise<Response | null>;
  isClosed(): boolean;
  keyboard: Keyboard;
  mainFrame(): Frame;
  mouse: Mouse;
  off<E extends keyof PageEvents>(event: E, listener: (value: PageEvents[E]) => unknown): this;
  on<E extends keyof PageEvents>(event: E, listener: (value: PageEvents[E]) => unknown): this;
  once<E extends keyof PageEvents>(event: E, listener: (value: PageEvents[E]) => unknown): this;
  opener(): Promise<Page | null>;
  reload(options?: { timeout?: number; waitUntil?: LoadState | "commit" }): Promise<Response | null>;
  removeAllListeners(event?: keyof PageEvents): this;
  removeListener<E extends keyof PageEvents>(event: E, listener: (value: PageEvents[E]) => unknown): this;
  request: APIRequestContext;
  route(url: URLMatch, handler: RouteHandler, options?: { times?: number }): Promise<void>;
  screenshot(options?: { animations?: "disabled" | "allow"; caret?: "hide" | "initial"; clip?: Box; fullPage?: boolean; mask?: Locator[]; maskColor?: string; omitBackground?: boolean; path?: string; quality?: number; scale?: "css" | "device"; style?: string; timeout?: number; type?: string }): Promise<Buffer>;
  setDefaultNavigationTimeout(milliseconds: number): void;
  setDefaultTimeout(milliseconds: number): void;
  setExtraHTTPHeaders(headers: Headers): Promise<void>;
  setViewportSize(size: Size): Promise<void>;
  unroute(url: URLMatch, handler?: RouteHandler): Promise<void>;
  unrouteAll(options?: { behavior?: "wait" | "ignoreErrors" | "default" }): Promise<void>;
  viewportSize(): Size;
  waitForEvent<E extends keyof PageEvents>(event: E, options?: { predicate?: (value: any) => unknown; timeout?: number } | ((value: any) => unknown)): Promise<PageEvents[E]>;
  waitForRequest(match: Text | ((request: Request) => unknown), options?: { timeout?: number }): Promise<Request>;
  waitForResponse(match: Text | ((response: Response) => unknown), options?: { timeout?: number }): Promise<Response>;
}

export interface Frame extends DocumentMethods {
  childFrames(): Frame[];
  frameElement(): Promise<ElementHandle>;
  isDetached(): boolean;
  name(): string;
  page(): Page;
  parentFrame(): Frame | null;
}

export interface Locator extends Finders, ElementMethods, BoxMethods {
  all(): Promise<Locator[]>;
  allInnerTexts(): Promise<string[]>;
  allTextContents(): Promise<string[]>;
  and(other: Locator): Locator;
  ariaSnapshot(options?: { timeout?: number }): Promise<string>;
  blur(options?: { timeout?: number }): Promise<void>;
  clear(options?: { force?: boolean; noWaitAfter?: boolean; timeout?: number }): Promise<void>;
  contentFrame(): FrameLocator;
  count(): Promise<number>;
  describe(description: string): Locator;
  dragTo(target: Locator, options?: { force?: boolean; noWaitAfter?: boolean; sourcePosition?: Point; steps?: number; targetPosition?: Point; timeout?: number; trial?: boolean }): Promise<void>;
  elementHandle(options?: { timeout?: number }): Promise<ElementHandle>;
  elementHandles(): Promise<ElementHandle[]>;
  evaluate(script: Script, arg?: any, options?: { timeout?: number }): Promise<any>;
  evaluateAll(script: Script, arg?: any): Promise<any>;
  evaluateHandle(script: Script, arg?: any, options?: { timeout?: number }): Promise<ElementHandle>;
  filter(options?: { has?: Locator; hasNot?: Locator; hasNotText?: Text; hasText?: Text; visible?: boolean }): Locator;
  first(): Locator;
  last(): Locator;
  nth(index: number): Locator;
  or(other: Locator): Locator;
  page(): Page;
  pressSequentially(text: string, options?: { delay?: number; noWaitAfter?: boolean; timeout?: number }): Promise<void>;
  waitFor(options?: { state?: "attached" | "detached" | "visible" | "hidden"; timeout?: number }): Promise<void>;
}

export interface FrameLocator extends Finders {
  first(): FrameLocator;
  last(): FrameLocator;
  nth(index: number): FrameLocator;
  owner(): Locator;
}

export interface JSHandle {
  asElement(): ElementHandle | null;
  dispose(): Promise<void>;
  evaluate(script: Script, arg?: any): Promise<any>;
  evaluateHandle(script: Script, arg?: any): Promise<ElementHandle>;
  getProperties(): Promise<Map<string, JSHandle>>;
  getProperty(name: string): Promise<JSHandle>;
  jsonValue(): Promise<any>;
}

export interface ElementHandle extends JSHandle, Queries, ElementMethods, BoxMethods {
  contentFrame(): Promise<Frame | null>;
  ownerFrame(): Promise<Frame | null>;
  waitForElementState(state: ElementState, options?: { timeout?: number }): Promise<void>;
}

export interface Keyboard {
  down(key: string): Promise<void>;
  insertText(text: string): Promise<void>;
  press(key: string, options?: { delay?: number }): Promise<void>;
  type(text: string, options?: { delay?: number }): Promise<void>;
  up(key: string): Promise<void>;
}

export interface Mouse {
  click(x: number, y: number, options?: { button?: "left" | "right" | "middle"; clickCount?: number; delay?: number }): Promise<void>;
  dblclick(x: number, y: number, options?: { button?: "left" | "right" | "middle"; delay?: number }): Promise<void>;
  down(options?: { button?: "left" | "right" | "middle"; clickCount?: number }): Promise<void>;
  move(x: number, y: number, options?: { steps?: number }): Promise<void>;
  up(options?: { button?: "left" | "right" | "middle"; clickCount?: number }): Promise<void>;
  wheel(deltaX: number, deltaY: number): Promise<void>;
}

export interface BrowserContext {
  newPage(): Promise<Page>;
  off(event: "page", listener: (page: Page) => unknown): this;
  on(event: "page", listener: (page: Page) => unknown): this;
  once(event: "page", listener: (page: Page) => unknown): this;
  pages(): Page[];
  request: APIRequestContext;
  waitForEvent(event: "page", options?: { predicate?: (value: any) => unknown; timeout?: number } | ((value: any) => unknown)): Promise<Page>;
}

export interface HeaderMethods {
  allHeaders(): Promise<Headers>;
  headerValue(name: string): Promise<string | null>;
  headers(): Headers;
  headersArray(): Promise<{ name: string; value: string }[]>;
}

export interface BodyMethods {
  body(): Promise<Buffer>;
  json(): Promise<any>;
  ok(): boolean;
  status(): number;
  statusText(): string;
  text(): Promise<string>;
  url(): string;
}

export interface Request extends HeaderMethods {
  failure(): { errorText: string } | null;
  frame(): Frame;
  isNavigationRequest(): boolean;
  method(): string;
  postData(): string | null;
  postDataBuffer(): Buffer | null;
  postDataJSON(): any;
  redirectedFrom(): Request | null;
  redirectedTo(): Request | null;
  resourceType(): string;
  response(): Promise<Response | null>;
  url(): string;
}

export interface Response extends HeaderMethods, BodyMethods {
  finished(): Promise<Error | null>;
  frame(): Frame;
  request(): Request;
}

export interface Route {
  abort(errorCode?: string): Promise<void>;
  continue(options?: { headers?: Record<string, string | undefined>; method?: string; postData?: string | Buffer | object; url?: URLMatch }): Promise<void>;
  fallback(options?: { headers?: Record<string, string | undefined>; method?: string; postData?: string | Buffer | object; url?: URLMatch }): Promise<void>;
  fetch(options?: { headers?: Record<string, string | undefined>; maxRedirects?: number; method?: string; postData?: string | Buffer | object; timeout?: number; url?: URLMatch }): Promise<APIResponse>;
  fulfill(options?: { body?: string | Buffer; contentType?: string; headers?: Record<string, string | undefined>; json?: any; path?: string; response?: APIResponse; status?: number }): Promise<void>;
  request(): Request;
}

export interface APIRequestContext {
  delete(url: string, options?: { data?: string | Buffer | object; failOnStatusCode?: boolean; form?: Record<string, string | number | boolean>; headers?: Record<string, string | undefined>; ignoreHTTPSErrors?: boolean; maxRedirects?: number; multipart?: Record<string, string | number | boolean | FilePayload>; params?: string | Iterable<[string, string]> | Record<string, string | number | boolean>; timeout?: number }): Promise<APIResponse>;
  fetch(url: string | Request, options?: { data?: string | Buffer | object; failOnStatusCode?: boolean; form?: Record<string, string | number | boolean>; headers?: Record<string, string | undefined>; ignoreHTTPSErrors?: boolean; maxRedirects?: number; method?: string; multipart?: Record<string, string | number | boolean | FilePayload>; params?: string | Iterable<[string, string]> | Record<string, string | number | boolean>; timeout?: number }): Promise<APIResponse>;
  get(url: string, options?: { data?: string | Buffer | object; failOnStatusCode?: boolean; form?: Record<string, string | number | boolean>; headers?: Record<string, string | undefined>; ignoreHTTPSErrors?: boolean; maxRedirects?: number; multipart?: Record<string, string | number | boolean | FilePayload>; params?: string | Iterable<[string, string]> | Record<string, string | number | boolean>; timeout?: number }): Promise<APIResponse>;
  head(url: string, options?: { data?: string | Buffer | object; failOnStatusCode?: boolean; form?: Record<string, string | number | boolean>; headers?: Record<string, string | undefined>; ignoreHTTPSErrors?: boolean; maxRedirects?: number; multipart?: Record<string, string | number | boolean | FilePayload>; params?: string | Iterable<[string, string]> | Record<string, string | number | boolean>; timeout?: number }): Promise<APIResponse>;
  patch(url: string, options?: { data?: string | Buffer | object; failOnStatusCode?: boolean; form?: Record<string, string | number | boolean>; headers?: Record<string, string | undefined>; ignoreHTTPSErrors?: boolean; maxRedirects?: number; multipart?: Record<string, string | number | boolean | FilePayload>; params?: string | Iterable<[string, string]> | Record<string, string | number | boolean>; timeout?: number }): Promise<APIResponse>;
  post(url: string, options?: { data?: string | Buffer | object; failOnStatusCode?: boolean; form?: Record<string, string | number | boolean>; headers?: Record<string, string | undefined>; ignoreHTTPSErrors?: boolean; maxRedirects?: number; multipart?: Record<string, string | number | boolean | FilePayload>; params?: string | Iterable<[string, string]> | Record<string, string | number | boolean>; timeout?: number }): Promise<APIResponse>;
  put(url: string, options?: { data?: string | Buffer | object; failOnStatusCode?: boolean; form?: Record<string, string | number | boolean>; headers?: Record<string, string | undefined>; ignoreHTTPSErrors?: boolean; maxRedirects?: number; multipart?: Record<string, string | number | boolean | FilePayload>; params?: string | Iterable<[string, string]> | Record<string, string | number | boolean>; timeout?: number }): Promise<APIResponse>;
}

export interface APIResponse extends BodyMethods {
  dispose(): Promise<void>;
  headers(): Headers;
  headersArray(): { name: string; value: string }[];
}

export interface Dialog {
  accept(promptText?: string): Promise<void>;
  defaultValue(): string;
  dismiss(): Promise<void>;
  message(): string;
  page(): Page;
  type(): string;
}

export interface Download {
  cancel(): Promise<void>;
  failure(): Promise<string | null>;
  page(): Page;
  path(): Promise<string>;
  saveAs(path: string): Promise<void>;
  suggestedFilename(): string;
  url(): string;
}

export interface FileChooser {
  element(): ElementHandle;
  isMultiple(): boolean;
  page(): Page;
  setFiles(files: Many<Upload>, options?: { noWaitAfter?: boolean; timeout?: number }): Promise<void>;
}

export interface ConsoleMessage {
  args(): JSHandle[];
  location(): { url: string; lineNumber: number; columnNumber: number };
  page(): Page;
  text(): string;
  type(): string;
}
