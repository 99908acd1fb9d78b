// Tells the host what is typed into a password field, by the user too, while the field and its document still exist.
// The host runs this at the start of each document, so it declares no name.

addEventListener(
  "input",
  (event) => {
    const [field] = event.composedPath();
    if (field instanceof HTMLInputElement && Reflect.get(globalThis, "wasPasswordField")(field)) {
      Reflect.get(globalThis, "sitehandTyped")?.(field.value.slice(0, 10_000).toWellFormed());
    }
  },
  true,
);
