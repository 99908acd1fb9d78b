// What the browser does for a body in the sandbox.

import { PageFault } from "../faults.js";

/** @type {Map<string, AbortController>} */
const bodyFetches = new Map();

/**
 * An abort may arrive before its request.
 * @param {string} id
 */
function controllerOfFetch(id) {
  const controller = bodyFetches.get(id) ?? new AbortController();
  bodyFetches.set(id, controller);
  return controller;
}

/** @param {{text?: string, form?: string, base64?: string, multipart?: [string, string][]}} body */
function bodyToSend({ text, form, base64, multipart }) {
  if (form !== undefined) return new URLSearchParams(form);
  if (base64 !== undefined) return Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  if (!multipart) return text;
  const fields = new FormData();
  for (const [name, value] of multipart) fields.append(name, value);
  return fields;
}

/**
 * @param {Response} response
 * @param {number} maxBytes
 * @returns {Promise<string>}
 */
async function responseAsBase64(response, maxBytes) {
  const chunks = [];
  const reader = response.body?.getReader();
  for (let size = 0, chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    size += chunk.value.length;
    if (size > maxBytes) {
      await reader?.cancel();
      throw new PageFault(
        "LIMIT",
        `${response.url} sent more than ${maxBytes >> 20} MB. Ask for a part, or download it.`,
      );
    }
    chunks.push(chunk.value);
  }
  const file = new FileReader();
  file.readAsDataURL(new Blob(chunks));
  await new Promise((resolve) => file.addEventListener("loadend", resolve));
  return `${file.result}`.split(",")[1] ?? "";
}

/**
 * @param {{id: string, url: string, init: RequestInit, body: Parameters<typeof bodyToSend>[0] | undefined}} request
 * @param {number} maxBytes
 */
export async function fetchForBody({ id, url, init, body }, maxBytes) {
  const controller = controllerOfFetch(id);
  const request = { method: `${init.method ?? "GET"}`.toUpperCase(), url };
  try {
    const address = new URL(url, document.baseURI);
    request.url = address.href;
    if (!["http:", "https:", "data:", "blob:"].includes(address.protocol)) {
      throw new PageFault("DENIED", `fetch cannot read ${address.protocol} addresses. Use http or https.`);
    }
    const response = await fetch(address, { ...init, body: body && bodyToSend(body), signal: controller.signal });
    const { status, statusText, redirected } = response;
    const content = await responseAsBase64(response, maxBytes);
    return {
      request: { ...request, status },
      response: { status, statusText, redirected, url: response.url, headers: [...response.headers], body: content },
    };
  } catch (error) {
    if (error instanceof PageFault) throw error;
    return { request: { ...request, failure: /** @type {Error} */ (error).message } };
  } finally {
    bodyFetches.delete(id);
  }
}

/** @param {{id: string}} request */
export function abortFetchForBody({ id }) {
  controllerOfFetch(id).abort();
}

export function abortFetchesForBody() {
  for (const controller of bodyFetches.values()) controller.abort();
}

/** @param {{type: string, init: any[], method: string, args: any[]}} question */
export function formatForBody({ type, init, method, args }) {
  try {
    const subject = type === "Date" ? new Date(Number(init[0])) : new /** @type {any} */ (Intl)[type](...init);
    return { value: subject[method](...args) };
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    return { error: { name, message } };
  }
}
