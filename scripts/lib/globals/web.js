import { FetchAbortController, FetchAbortSignal } from "./abort.js";
import { LastingWeakRef, queueMicrotask, sandboxCrypto, structuredClone } from "./builtins.js";
import { atob, Buffer, btoa, TextDecoder, TextEncoder } from "./bytes.js";
import { createConsole } from "./console.js";
import { fetchInTab } from "./fetch.js";
import { createIntl } from "./intl.js";
import { FetchFormData, FetchHeaders, URLSearchParams } from "./pairs.js";
import { createSite } from "./site.js";
import { URL } from "./url.js";

const webTimeOrigin = Date.now();

/** The globals that a body gets on first use. */
export const webGlobals = {
  AbortController: FetchAbortController,
  AbortSignal: FetchAbortSignal,
  Buffer,
  FormData: FetchFormData,
  Headers: FetchHeaders,
  Intl: createIntl(),
  TextDecoder,
  TextEncoder,
  URL,
  URLSearchParams,
  WeakRef: LastingWeakRef,
  atob,
  btoa,
  console: createConsole(),
  crypto: sandboxCrypto,
  fetch: fetchInTab,
  performance: { timeOrigin: webTimeOrigin, now: () => Date.now() - webTimeOrigin },
  queueMicrotask,
  site: createSite(),
  structuredClone,
};
