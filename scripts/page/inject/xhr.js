/**
 * GM_xmlhttpRequest, under the page's own rules for other sites. The promise serves GM.xmlHttpRequest.
 * @param {Record<string, any>} details
 */
export function userscriptRequest(details) {
  const { method = "GET", url, headers = {}, data, responseType = "", timeout = 0, context } = details;
  const request = new XMLHttpRequest();
  request.open(method, url, true, details.user, details.password);
  request.timeout = timeout;
  // JSON is read as text, since scripts expect responseText beside it.
  request.responseType = responseType === "json" ? "" : responseType;
  if (details.overrideMimeType) request.overrideMimeType(details.overrideMimeType);
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);

  const state = () => {
    const { readyState, status, statusText, responseURL: finalUrl } = request;
    const responseText = ["", "text"].includes(request.responseType) ? request.responseText : undefined;
    const response = responseType === "json" ? jsonOrNull(request.response) : request.response;
    const responseHeaders = request.getAllResponseHeaders();
    return { readyState, status, statusText, finalUrl, responseHeaders, response, responseText, context };
  };
  for (const event of ["loadstart", "readystatechange", "progress", "load", "error", "timeout", "abort", "loadend"]) {
    const handler = details[`on${event}`];
    if (handler) request.addEventListener(event, () => handler(state()));
  }
  const ended = new Promise((resolve, reject) => {
    request.onloadend = () => {
      if (request.status > 0) resolve(state());
      else reject(new Error(`${method} ${url} got no answer. Another site answers only if it allows CORS.`));
    };
  });
  // A failure that the script hears of through a handler is not an uncaught one.
  if (details.onerror || details.ontimeout || details.onabort) ended.catch(() => {});
  request.send(data);
  return Object.assign(ended, { abort: () => request.abort() });
}

/** @param {string} text */
function jsonOrNull(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
