// What the plugin uses of DSH and of sitehand. DSH's services differ by release, so they are typed loosely.

// biome-ignore lint/suspicious/noExplicitAny: a value of DSH's, or JSON
export type Loose = any;

export interface Context {
  effect(start: () => () => unknown): void;
  on(event: string, listener: (...args: Loose[]) => unknown): () => void;
  inject(services: string[], use: (ctx: Context) => unknown): void;
  get(service: string): Loose;
  [service: string]: Loose;
}

/** One call of a tool. */
export interface Execution {
  agent?: Loose;
  callId: string;
  signal: AbortSignal;
}

export interface Definition {
  name: string;
  description: string;
  inputSchema: Loose;
}

export interface ToolResult {
  content: [{ text: string }, ...{ data: string; mimeType: string }[]];
  structuredContent?: Loose;
  isError?: boolean;
}

/** sitehand's settings by their keys, and `binary`. */
export type Settings = Record<string, Loose>;

/** Electron's webview element. */
export interface Webview extends HTMLElement {
  getURL(): string;
  executeJavaScript(code: string): Promise<unknown>;
}
