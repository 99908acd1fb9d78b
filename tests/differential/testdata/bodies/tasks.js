//# scrape a list into records /shop.html
const records = [];
const rows = page.locator("ul > li:visible");
for (let i = 0, n = await rows.count(); i < n; i++) {
  const row = rows.nth(i);
  records.push({
    name: (await row.locator("h3").textContent())?.trim(),
    price: parseFloat((await row.locator("span.price").innerText()).replace(/[^\d.]/g, "")),
    sale: (await row.getByText("Sale").count()) > 0,
    available: await row.getByRole("button").isEnabled(),
  });
}
return records;

//# read many things at once
const [title, links, cells, visible] = await Promise.all([
  page.title(),
  page.$$eval("a[href]", (all) => all.map(({ href, textContent }) => ({ href, textContent }))),
  Promise.all((await page.locator("tbody tr").all()).map((row) => row.locator("td").allTextContents())),
  page.locator("text=Sold out").first().isVisible({ timeout: 2000 }).catch(() => false),
]);
return { title, links, cells, visible };

//# try selectors until one works
for (const selector of ["#accept-cookies", "button:has-text('Accept')", "[aria-label*='more' i]", "text=/^ok$/i"]) {
  const candidate = page.locator(selector).first();
  if (await candidate.isVisible()) return [selector, await candidate.evaluate((element) => element.outerHTML)];
}

//# dismiss a banner if it comes
try {
  await page.getByRole("button", { name: /accept|agree/i }).click({ timeout: 100 });
  return "dismissed";
} catch (error) {
  return [error instanceof Error, error.name, /Timeout 100ms exceeded/.test(error.message)];
}

//# selectors as models mix them
const count = (selector) => page.locator(selector).count();
return Promise.all([
  "button:has-text('Add to cart'), a:has-text('Terms')",
  "li:has(h3:text-is('Black tea')) >> button",
  "tr:has(td:has-text('Japan')) td:first-child",
  "(//button)[1]",
  "//button[contains(normalize-space(.), 'Add')]",
  "text='Black tea'",
  "button >> text=Bold",
  "input[value='Send order']",
  "[data-testid^=tea-]:not([hidden])",
  "css=nav a >> nth=-1",
  "role=heading[level=3][name=/^b/i]",
  "li:nth-of-type(2) :is(em, h3)",
  "button:not([disabled]):visible",
  "*css=li >> text=Sale",
].map(count));

//# climb from text to its row
const row = page.getByText("White tea").locator("xpath=ancestor::li[1]");
return [await row.getAttribute("data-stock"), await page.locator("li", { has: page.getByRole("heading", { name: "Green" }) }).getByRole("button").innerText()];

//# computed styles and geometry
return page.locator("h1").evaluate((h1) => ({ weight: getComputedStyle(h1).fontWeight, wide: h1.getBoundingClientRect().width > 100, data: { ...h1.dataset }, classes: h1.classList }));

//# storage
await page.evaluate(([key, value]) => localStorage.setItem(key, JSON.stringify(value)), ["prefs", { dark: true }]);
await page.reload({ waitUntil: "domcontentloaded" });
return page.evaluate(() => JSON.parse(localStorage.prefs));

//# named functions and newer syntax in the page
function heading(selector) { return document.querySelector(selector).textContent; }
const words = await page.evaluate(async () => {
  async function* each() { yield* ["a", "b"]; }
  return [await Array.fromAsync(each()), /(?<x>b)/d.exec("ab").indices.groups.x];
});
return [await page.evaluate(heading, "h1"), words];

//# an immediately invoked expression
return [await page.evaluate(`(async () => { const r = await fetch("/api/items"); return r.status; })()`), await page.evaluate(`({ a: 1 })`)];

//# visit each link and come back
const titles = [];
for (const href of ["/form.html", "/plain.html"]) {
  const response = await page.goto(new URL(href, page.url()).href, { waitUntil: "domcontentloaded", timeout: 60000 });
  titles.push([response?.status(), await page.title()]);
}
await page.goBack({ waitUntil: "load" });
return [titles, new URL(page.url()).pathname];

//# the URL is current after a click
await page.click("a:has-text('Order form')");
const left = page.url();
await page.goBack();
await page.getByTitle("About the shop").click();
return [left, page.url()];

//# scroll to the end of a feed
await page.setContent(`<main></main><script>
  const grow = () => { if (document.querySelectorAll("p").length < 6) document.querySelector("main").innerHTML += "<p style='height: 900px'>Post</p>".repeat(2); };
  grow(); onscroll = grow;</script>`);
while ((await page.locator("p").count()) < 6) {
  await page.evaluate(() => window.scrollTo(0, document.body.scrollHeight));
  await page.waitForTimeout(20);
}
return page.locator("p").count();

//# click until nothing is left
await page.setContent("<button onclick='this.remove()'>Delete</button>".repeat(5));
const buttons = page.getByRole("button", { name: "Delete" });
let clicks = 0;
for (; await buttons.count(); clicks++) await buttons.first().click();
return clicks;

//# a custom dropdown in a modal dialog
await page.setContent(`<button onclick="d.showModal()">Edit</button><dialog id=d aria-label=Settings>
  <div role=combobox tabindex=0 aria-label=Colour onclick="l.hidden = false">Pick</div>
  <ul id=l role=listbox hidden onclick="this.previousElementSibling.textContent = event.target.textContent; this.hidden = true"><li role=option>Red<li role=option>Dark red</ul>
  <form method=dialog><button>Done</button></form></dialog>`);
await page.getByRole("button", { name: "Edit" }).click();
const dialog = page.getByRole("dialog", { name: "Settings" });
await dialog.getByRole("combobox", { name: "Colour" }).click();
await page.getByRole("option", { name: "Red", exact: true }).click();
const chosen = await dialog.getByRole("combobox").innerText();
await page.keyboard.press("Escape");
await dialog.waitFor({ state: "hidden" });
return chosen;

//# a checkbox that only its label shows
await page.setContent(`<label><input type=checkbox style="position: absolute; opacity: 0; width: 1px; height: 1px; margin: 0"><span>Remember me</span></label>`);
await page.getByText("Remember me").click();
const first = await page.getByLabel("Remember me").isChecked();
await page.getByLabel("Remember me").uncheck({ force: true });
return [first, await page.getByRole("checkbox").isChecked()];

//# sign up, and read the request /form.html
await page.getByRole("textbox", { name: "Full name" }).click();
await page.keyboard.press("Control+a");
await page.keyboard.type("Ada L", { delay: 2 });
await page.locator("select").first().selectOption({ label: "Medium" });
await page.locator('input[type="radio"][value="fast"]').check({ force: true });
const [request] = await Promise.all([page.waitForRequest((r) => r.isNavigationRequest()), page.getByRole("button", { name: "Place order" }).click({ noWaitAfter: true })]);
await page.waitForURL("**/plain.html**", { waitUntil: "domcontentloaded" });
return [request.url(), await page.title()];

//# list a form's fields
const fields = [];
for (const input of await page.$$("form input:not([type=file])")) {
  fields.push([await input.getAttribute("id"), await (await input.getProperty("type")).jsonValue(), await input.isVisible(), await input.inputValue()]);
}
return fields;

//# walk the fields with Tab
const order = [];
for (let i = 0; i < 3; i++) {
  await page.keyboard.press("Tab");
  order.push(await page.locator(":focus").getAttribute("id"));
}
await page.keyboard.press("Shift+Tab");
return [order, await page.locator("*:focus").getAttribute("id")];

//# collect API traffic while acting /app.html
const calls = [];
const collect = async (response) => {
  if (!["xhr", "fetch"].includes(response.request().resourceType())) return;
  if (response.headers()["content-type"]?.includes("json")) calls.push({ url: response.url(), body: await response.json().catch(() => null) });
};
page.on("response", collect);
await page.getByRole("button", { name: "Load items" }).click();
while (calls.length === 0) await page.waitForTimeout(10);
page.removeListener("response", collect);
return calls;

//# the usual listeners for a health check
const problems = [];
page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
page.on("pageerror", (error) => problems.push(error.message));
page.on("requestfailed", (request) => problems.push(`${request.url()} ${request.failure()?.errorText}`));
page.on("response", (response) => response.status() >= 400 && problems.push(response.status()));
page.on("crash", () => problems.push("crash"));
await page.setContent(`<script>fetch("/status/404").then((response) => response.text()); null.x</script>`);
while (problems.length < 3) await page.waitForTimeout(10);
return problems.sort();

//# messages from before the listener
await page.evaluate(() => console.warn("earlier"));
return (await page.consoleMessages()).map((message) => [message.type(), message.text()]);

//# block what is not needed
await page.route("**/*", (route) => (["image", "stylesheet"].includes(route.request().resourceType()) ? route.abort() : route.continue()));
await page.goto(`${origin}/never-loads.html`);
return page.title();

//# slow an API down to see the spinner
let release;
const held = new Promise((resolve) => { release = resolve; });
await page.route("**/api/items*", async (route) => {
  await held;
  await route.fulfill({ status: 200, contentType: "application/json", body: JSON.stringify([{ name: "Late" }]) });
});
await page.click("#load");
const shown = await page.isVisible("#spinner");
release();
await page.waitForSelector("li >> text=Late");
return [shown, await page.isVisible("#spinner")];

//# pass a response through with its own headers
await page.route("**/api/items*", async (route) => {
  const response = await page.request.fetch(route.request());
  await route.fulfill({ status: response.status(), headers: response.headers(), body: (await response.text()).replace("Sencha", "Gyokuro") });
  await response.dispose();
});
await page.click("#load");
return page.locator("li").first().innerText();

//# watch changes through an exposed function
const seen = [];
await page.exposeFunction("report", (text) => { seen.push(text); });
await page.evaluate(() => new MutationObserver(() => report(list.children.length)).observe(list, { childList: true }));
await page.click("#load");
while (seen.length === 0) await page.waitForTimeout(10);
return seen;

//# work in two tabs at once
const context = page.context();
let opened = 0;
const count = () => opened++;
context.on("page", count).once("page", count);
const titles = await Promise.all(["/shop.html", "/form.html"].map(async (path) => {
  const tab = await context.newPage();
  tab.setDefaultNavigationTimeout(60000);
  try {
    await tab.goto(origin + path);
    return await tab.title();
  } finally {
    await tab.close();
  }
}));
context.off("page", count);
return [titles, opened];

//# a download that the page makes itself
const downloading = page.waitForEvent("download", { timeout: 60000 });
await page.evaluate(() => Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob(["x"])), download: "made.txt" }).click());
const download = await downloading;
return [download.suggestedFilename(), download.page() === page, await download.failure()];

//# leave a page that asks to stay
await page.evaluate(() => { onbeforeunload = (event) => event.preventDefault(); });
await page.click("#load");
await page.goto(`${origin}/plain.html`);
return page.title();

//# search every frame /frames.html
const found = [];
for (const frame of page.frames()) {
  if (await frame.getByText("Deep text").count()) found.push(frame.parentFrame().name());
}
const far = page.frames().find((frame) => frame.url().includes("localhost"));
return [found, await far.locator("body").innerText(), (await far.content()).includes("Card holder")];

//# the less common options
await page.emulateMedia({ contrast: "more" });
const picture = await page.screenshot({ mask: [page.frameLocator("#far").locator("button")], maskColor: "black" });
return [picture.length > 0, await page.evaluate(() => matchMedia("(prefers-contrast: more)").matches), await page.frameLocator("iframe").nth(1).locator("a").count()];
