// Telling a service worker's old build from the server's. See hostapi/traffic/fresh.go.

/** A worker that skips waiting is active this soon after it is installed. Nothing tells whether it will. */
const activationPatienceMs = 1000;

/**
 * The server's own text, as no worker sees the requests of an isolated world. It throws if the server has none.
 * @param {string} url
 * @param {string} accept
 */
export async function textOnServer(url, accept) {
  const response = await fetch(url, { cache: "no-store", redirect: "manual", headers: { accept: accept || "*/*" } });
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return response.text();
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
