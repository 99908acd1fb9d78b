// The browser may stop the worker at any time, so all that must outlive it is in storage.

/** What the user has chosen. Only the popup changes it. */
export const settings = { port: 47321, token: "", paused: false, restricted: false };

/** What holds until the browser quits, as tab ids do. */
export const memory = {
  run: crypto.randomUUID(),
  /** @type {Record<number, string>} The tabs that the user connected, each with its origin at the time. */
  connected: {},
  /** @type {Record<number, boolean>} The tabs that agents opened, and the popups of attached tabs. */
  opened: {},
};

export const restored = Promise.all([chrome.storage.local.get(), chrome.storage.session.get()]).then(([kept, run]) => {
  Object.assign(settings, kept);
  Object.assign(memory, run);
  return saveMemory();
});

/**
 * The change holds at once. The promise says when it is stored.
 * @param {Partial<typeof settings>} change
 */
export function saveSettings(change) {
  Object.assign(settings, change);
  return chrome.storage.local.set(change);
}

export function saveMemory() {
  return chrome.storage.session.set(memory);
}
