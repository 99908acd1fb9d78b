// A "show password" button turns the field into a text field, which is no less secret. The host runs this at the
// start of each document, before any other module and perhaps again with them, so it declares no name.

if (!Object.hasOwn(globalThis, "wasPasswordField")) {
  /** @type {WeakSet<Node>} */
  const fields = new WeakSet();
  const note = (/** @type {MutationRecord[]} */ changes) => {
    for (const { oldValue, target } of changes) if (oldValue?.toLowerCase() === "password") fields.add(target);
  };
  const observer = new MutationObserver(note);
  observer.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  Object.defineProperty(globalThis, "wasPasswordField", {
    value(/** @type {HTMLInputElement} */ input) {
      note(observer.takeRecords());
      if (input.type === "password") fields.add(input);
      return fields.has(input);
    },
  });
}
