/** The part of JSON Schema that every client understands and the registry checks. */
interface Schema {
  type?: "object" | "array" | "string" | "number" | "integer" | "boolean";
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: (string | number)[];
  oneOf?: Schema[];
  description?: string;
  /** Filled in when the caller leaves the argument out. */
  default?: unknown;
}

/** JSON whose shape a schema or a host method defines. */
// biome-ignore lint/suspicious/noExplicitAny: the shape is checked in Go, on both sides of a handler
type Json = any;

/** The default export of a tool's file. */
interface Tool {
  name: string;
  description: string;
  hints?: { readOnly?: boolean; destructive?: boolean };
  /** Arguments that it does not declare are refused. */
  input: Schema;
  /** Raises the call's deadline above the `timeoutMs` setting. */
  timeoutMs?: number;
  /** Returns the result's fields. To fail, throw a {@link Fault}. */
  run(args: Json): Json;
  /** All that a model reads. */
  text(fields: Json, args: Json): string;
}

/** A failure under one of the documented codes. */
interface Fault extends Error {
  code: string;
  /** What was done before the failure, for callers that asked for fields. */
  fields?: Json;
}

declare const host: {
  /** Calls a method of the host API. Rejects with a {@link Fault}. */
  call(method: string, args?: object): Promise<Json>;
  /** Blocks the script until the answer is there. */
  callSync(method: string, args?: object): Json;
};

/** What the linker calls a module's default export. */
declare const defaultExport: Tool;
