/** @returns {Generator<{kind: string, name: string, value: string}>} */
export function* storagePlaces() {
  for (const kind of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    try {
      for (const [name, value] of Object.entries(window[kind])) yield { kind, name, value };
    } catch {
      // A sandboxed or blank document has no storage.
    }
  }
}

/** The entries that are worth the host's look. Sites also keep megabytes of cached data there. */
export function storageWithSecrets() {
  const hint = /token|auth|secret|sess|jwt|key|pass|cred|[cx]srf/i;
  const entries = [...storagePlaces()].filter(({ name, value }) => value.length < 20_000 && hint.test(name + value));
  return entries.slice(0, 100);
}
