// The globals that lib/globals and runtime/sandbox give to a body, as far as the `page` facade uses them.

declare const Buffer: typeof import("../lib/globals/bytes.js").Buffer;
type Buffer = import("../lib/globals/bytes.js").Buffer;
declare const TimeoutError: typeof import("../lib/globals/body.js").TimeoutError;
declare const URL: typeof import("../lib/globals/url.js").URL;
type URL = import("../lib/globals/url.js").URL;
declare const URLSearchParams: typeof import("../lib/globals/pairs.js").URLSearchParams;

declare function setTimeout(callback: (...args: never[]) => void, ms?: number): number;
declare function clearTimeout(id?: number): void;
