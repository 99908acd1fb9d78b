// Telling a service worker's old build from the server's. See hostapi/traffic/fresh.go.

/** A worker that skips waiting is active this soon after it is installed. Nothing tells whether it will. */
const activationPatienceMs = 1000;

/**
 * The server's own text, in each encoding that the page may have read it in. No worker sees the requests of an
 * isolated world. It throws if the server has none.
 * @param {string} url
 * @param {string} accept
 */
export async function textOnServer(url, accept) {
  const response = await fetch(url, { cache: "no-store", redirect: "manual", headers: { accept: accept || "*/*" } });
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const labels = new Set([
    "utf-8",
    "x-user-defined", // one character a byte, for a copy that was not decoded
    bytes[0] === 0xff && "utf-16le",
    bytes[0] === 0xfe && "utf-16be",
    response.headers.get("content-type")?.match(/charset="?([\w-]+)/i)?.[1],
    new TextDecoder().decode(bytes.subarray(0, 64)).match(/^@charset "([\w-]+)/)?.[1],
    document.characterSet.toLowerCase(),
    ...Array.from(document.querySelectorAll("[charset]"), (element) => element.getAttribute("charset")),
  ]);
  return [...new Set([...labels].flatMap((label) => (label ? readingIn(label, bytes) : [])))];
}

/**
 * @param {string} label
 * @param {Uint8Array} bytes
 */
function readingIn(label, bytes) {
  try {
    return [new TextDecoder(label).decode(bytes)];
  } catch {
    return []; // The browser ignores a label that it does not know.
  }
}

/** Has the page's service worker look for a new version, as a visit does, and waits until that is in use or waits. */
export async function updateServiceWorker() {
  const registration = await navigator.serviceWorker.getRegistration();
  await registration?.update();
  const worker = registration?.installing ?? registration?.waiting;
  if (!worker) return;
  await new Promise((resolve) => {
    const look = () => {
      if (worker.state === "installed") setTimeout(resolve, activationPatienceMs);
      else if (worker.state === "activated" || worker.state === "redundant") resolve(null);
    };
    worker.addEventListener("statechange", look);
    look();
  });
}
