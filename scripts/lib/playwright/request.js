// `page.request`: HTTP from the host, with the tab's cookies.

import { pwBase64, pwCall } from "./calls.js";
import { PW, PwObject, pwOptions } from "./declared.js";
import { pwUpload } from "./elements.js";
import { PW_BODY_METHODS, PwRequest, pwHeaderMap } from "./network.js";

/** @typedef {import("./calls.js").Target} Target */

/**
 * Headers as the host takes them. One whose value is undefined is left out.
 * @param {Record<string, unknown>} headers
 */
export function pwHeaderList(headers) {
  return Object.entries(headers).flatMap(([name, value]) => (value === undefined ? [] : [{ name, value: `${value}` }]));
}

/**
 * The body that a request's options describe, and the type that it has unless a header says otherwise.
 * @param {Json} options
 */
function pwRequestBody({ data, form, multipart }) {
  if (multipart) {
    const parts = Object.entries(multipart).map(([field, value]) =>
      typeof value === "object" ? { field, file: pwUpload(value) } : { field, value: `${value}` },
    );
    return { parts };
  }
  if (form) return { body: pwBase64(`${new URLSearchParams(form)}`), type: "application/x-www-form-urlencoded" };
  if (data === undefined || data === null) return {};
  const isRaw = typeof data === "string" || data instanceof Uint8Array;
  return { body: pwBase64(data), type: isRaw ? "application/octet-stream" : "application/json" };
}

/**
 * @param {object} object
 * @param {string} member
 * @param {Target} target
 * @param {string | PwRequest} resource
 * @param {Json} options
 */
export async function pwFetch(object, member, target, resource, options) {
  const like = resource instanceof PwRequest ? resource : undefined;
  const { url = like?.url() ?? resource, method = like?.method() ?? "GET", headers = like?.headers() ?? {} } = options;
  const { data = like?.postDataBuffer(), form, multipart, params } = options;
  const { failOnStatusCode, ignoreHTTPSErrors, maxRedirects, timeout = target.tab.navigationTimeout } = options;
  const answer = await pwCall(object, member, target, "fetch", {
    url: `${url}`,
    query: params && `${new URLSearchParams(params)}`,
    method,
    headers: pwHeaderList(headers),
    ...pwRequestBody({ data, form, multipart }),
    failOnStatusCode,
    ignoreHTTPSErrors,
    maxRedirects,
    timeout,
  });
  return new PwAPIResponse(answer);
}

export class PwAPIRequestContext extends PwObject {
  /** @param {[resource: string | PwRequest, options?: object]} args */
  async fetch(...[resource, options]) {
    return pwFetch(this, "fetch", this[PW], resource, pwOptions(this, "fetch", options));
  }
}

for (const member of ["delete", "get", "head", "patch", "post", "put"]) {
  /** @type {Json} */ (PwAPIRequestContext.prototype)[member] = async function (
    /** @type {string} */ url,
    /** @type {object=} */ options,
  ) {
    return pwFetch(this, member, this[PW], url, { ...pwOptions(this, member, options), method: member });
  };
}

/** @extends {PwObject<Json>} */
export class PwAPIResponse extends PwObject {
  async body() {
    return Buffer.from(this[PW].body, "base64");
  }

  async dispose() {
    this[PW].body = "";
  }

  headers() {
    return pwHeaderMap(this[PW].headers);
  }

  headersArray() {
    return this[PW].headers;
  }

  status() {
    return this[PW].status;
  }

  statusText() {
    return this[PW].statusText;
  }

  url() {
    return this[PW].url;
  }
}

Object.assign(PwAPIResponse.prototype, PW_BODY_METHODS);
