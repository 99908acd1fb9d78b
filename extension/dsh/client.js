// DSH runs this as a classic script. The rest of the browser half is modules, which the host half serves.
/** @type {import("./types.js").Loose} */ (window).__ModuleLoader__.load({
  id: "dsh-sitehand",
  /** @param {(name: string) => unknown} require */
  factory: (require) => ({
    // Naming a service that this DSH lacks would blank its whole window, so the optional ones are asked for later.
    inject: ["slots", "locale"],
    /** @param {import("./types.js").Context} ctx */
    apply(ctx) {
      import(new URL("sitehand/ui/main.js", document.baseURI).href)
        .then(({ start }) => start(ctx, require("react")))
        .catch((error) => console.error("sitehand's panel did not load:", error));
    },
  }),
});
