// Runs in the page's own world, and lists the variables that may hold a token. It calls no getter.
(/** @type {[string, () => unknown][]} */ lexical) => {
  /** @type {[string, unknown, number][]} */
  const queue = [["window", window, 0]];
  for (const [name, read] of lexical) {
    try {
      queue.push([name, read(), 1]);
    } catch {
      // Its script threw before declaring it.
    }
  }
  const places = [];
  const seen = new Set();
  for (const [name, value, depth] of queue) {
    if (typeof value === "string" && /^\S{8,4096}$/.test(value)) places.push({ kind: "global", name, value });
    if (typeof value !== "object" || !value || depth === 4 || seen.has(value) || queue.length > 20_000) continue;
    seen.add(value);
    try {
      for (const key of Array.isArray(value) || ArrayBuffer.isView(value) ? [] : Object.keys(value)) {
        const member = Object.getOwnPropertyDescriptor(value, key)?.value;
        if (/^[A-Za-z_$][\w$]*$/.test(key)) queue.push([`${name}.${key}`, member, depth + 1]);
      }
    } catch {
      // It is another origin's window.
    }
  }
  return places;
};
