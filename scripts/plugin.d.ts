// What a tool has besides `host` and the web's globals, such as fetch, URL and console.

/** The page that the tool's `pageId` names, or else the session's current one. */
declare const page: import("./types/page").Page;

/** The built-in tools. Each resolves to its result's fields. */
declare const site: {
  call(tool: string, args?: object): Promise<Json>;
} & Record<"capture" | "shot" | "snapshot" | "text", (args?: object) => Promise<Json>>;

interface Buffer extends Uint8Array {
  toString(encoding?: string): string;
}
declare const Buffer: { from(data: string | Uint8Array, encoding?: string): Buffer };
