import { Buffer, TextDecoder, viewBytes } from "./bytes.js";
import { FetchFormData, FetchHeaders, URLSearchParams } from "./pairs.js";

class FetchResponse {
  #body;

  /** @param {{status: number, statusText: string, url: string, redirected: boolean, headers: any, body: string}} sent */
  constructor({ status, statusText, url, redirected, headers, body }) {
    this.ok = status >= 200 && status < 300;
    this.status = status;
    this.statusText = statusText;
    this.url = url;
    this.redirected = redirected;
    this.headers = new FetchHeaders(headers);
    this.#body = body;
  }

  async arrayBuffer() {
    return native.encode(this.#body, "base64");
  }

  async bytes() {
    return new Uint8Array(await this.arrayBuffer());
  }

  async text() {
    return new TextDecoder().decode(await this.arrayBuffer());
  }

  async json() {
    return JSON.parse(await this.text());
  }

  /** A body can be read any number of times, so one response serves as two. */
  clone() {
    return this;
  }
}

/** @param {any} body */
function fetchBody(body) {
  if (body === undefined || body === null) return undefined;
  if (body instanceof FetchFormData) return { multipart: [...body] };
  if (body instanceof URLSearchParams) return { form: `${body}` };
  if (body instanceof ArrayBuffer || ArrayBuffer.isView(body)) {
    return { base64: Buffer.from(viewBytes(body)).toString("base64") };
  }
  return { text: `${body}` };
}

/**
 * Sends a request from the body's tab, with its cookies and under its rules.
 * @param {unknown} url
 * @param {Record<string, any>} options
 */
export async function fetchInTab(url, { body, headers, signal, ...init } = {}) {
  signal?.throwIfAborted();
  const id = `${Math.random()}`;
  // If the page has gone, so has the request.
  const abort = () => host.call("script.abortFetch", { id }).catch(() => {});
  signal?.addEventListener("abort", abort);
  const { request, response } = await host.call("script.fetch", {
    id,
    url: `${url}`,
    init: { ...init, headers: [...new FetchHeaders(headers)] },
    body: fetchBody(body),
  });
  signal?.removeEventListener("abort", abort);
  signal?.throwIfAborted();
  if (!response) {
    const advice = "fetch runs in the tab, under CORS and the page's policy; page.request does not.";
    throw new TypeError(`${request.failure} (${request.url}). ${advice}`);
  }
  return new FetchResponse(response);
}
