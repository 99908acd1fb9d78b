//# init scripts /plain.html
await page.addInitScript((n) => { window.early = [n, document.readyState]; }, 4);
await page.addInitScript("window.early.push('text')");
await page.addInitScript({ path: "extra.js" });
const before = await page.evaluate(() => window.early);
await page.reload();
return [before, await page.evaluate(() => [window.early, window.fromFile])];

//# init scripts reach frames
await page.addInitScript({ content: "window.where = location.hostname" });
await page.goto(`${origin}/frames.html`);
return await page.frame("far").evaluate(() => window.where);

//# script tags
const tag = await page.addScriptTag({ content: "window.inline = 1" });
await page.addScriptTag({ url: "/extra.js" });
await page.addScriptTag({ path: "extra.js" });
await page.addScriptTag({ content: "window.asModule = typeof import.meta.url", type: "module" });
await page.waitForFunction(() => window.asModule);
return [await tag.evaluate((script) => script.localName), await page.evaluate(() => [inline, fromURL, fromFile, asModule])];

//# tags that cannot load
return [await failure(page.addScriptTag({ url: "/status/404" })), await failure(page.addStyleTag({ url: "/status/404" })), await failure(page.addScriptTag({}))];

//# style tags
const colours = [];
for (const options of [{ content: "h1 { color: red }" }, { url: "/extra.css" }, { path: "extra.css" }]) {
  await page.addStyleTag(options);
  colours.push(await page.$eval("h1", (h1) => getComputedStyle(h1).color));
}
return colours;

//# exposeFunction
await page.exposeFunction("addDays", async (day, days) => new Date(day.getTime() + days * 864e5));
const call = () => page.evaluate(async () => (await addDays(new Date(0), 2)).toISOString());
const first = await call();
await page.reload();
return [first, await call(), await failure(page.exposeFunction("addDays", () => {}))];

//# an exposed function that throws
await page.exposeFunction("refuse", () => { throw new Error("not today"); });
return await page.evaluate(() => refuse().catch((error) => error.message));

//# an exposed function may use the page
await page.exposeFunction("heading", () => page.textContent("h1"));
return await page.evaluate(() => heading());

//# the viewport
const before = page.viewportSize();
await page.setViewportSize({ width: 375, height: 600 });
return [before, page.viewportSize(), await page.evaluate(() => [innerWidth, innerHeight, matchMedia("(max-width: 400px)").matches])];

//# media
const state = () => page.evaluate(() => ["print", "(prefers-color-scheme: dark)", "(prefers-reduced-motion: reduce)", "(forced-colors: active)"].map((query) => matchMedia(query).matches));
await page.emulateMedia({ colorScheme: "dark" });
const dark = await state();
await page.emulateMedia({ media: "print", reducedMotion: "reduce", forcedColors: "active" });
const all = await state();
await page.emulateMedia({ media: null, colorScheme: "light" });
return [dark, all, await state()];

//# exposeBinding knows the frame /frames.html
await page.exposeBinding("whoAsks", (source, mark) => [source.frame.name() + mark, source.page === page]);
return [await page.evaluate(() => whoAsks("!")), await page.frame("far").evaluate(() => whoAsks("?"))];
