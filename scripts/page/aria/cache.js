// What has been computed about elements stays true only while the page cannot run: during one synchronous walk.

/** @type {Map<unknown, Map<any, any>> | null} */
let walkCaches = null;

/**
 * Runs a synchronous walk that does not change the page, remembering styles and states until it ends.
 * @template T
 * @param {() => T} walk
 */
export function withAriaCache(walk) {
  if (walkCaches) return walk();
  walkCaches = new Map();
  try {
    return walk();
  } finally {
    walkCaches = null;
  }
}

/** A walk that the browser stopped ran no `finally`, and has left its caches behind. */
export function dropAriaCache() {
  walkCaches = null;
}

/**
 * Makes a function remember its results inside `withAriaCache`.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function cachedPerWalk(compute) {
  return (key) => {
    if (!walkCaches) return compute(key);
    let cache = walkCaches.get(compute);
    if (!cache) {
      cache = new Map();
      walkCaches.set(compute, cache);
    }
    let value = cache.get(key);
    if (value === undefined) {
      value = compute(key);
      cache.set(key, value);
    }
    return value;
  };
}
