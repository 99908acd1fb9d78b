//# goto gives the response /plain.html
const response = await page.goto(`${origin}/shop.html`);
return [response.status(), response.ok(), response.url(), response.headers()["content-type"], page.url(), await page.title(), response.request().isNavigationRequest()];

//# goto follows redirects
const response = await page.goto(`${origin}/redirect?to=/form.html`);
const first = response.request().redirectedFrom();
return [page.url(), first.url(), (await first.response()).status(), first.redirectedTo() === response.request()];

//# an error status is no failure
const response = await page.goto(`${origin}/status/404`);
return [response.status(), response.statusText(), response.ok(), await response.text()];

//# a dropped connection is one
return await page.goto(`${origin}/drop`).catch((error) => error.message.includes("net::ERR_EMPTY_RESPONSE"));

//# navigations without a response
return [await page.goto(`${origin}/plain.html#part`), page.url(), await page.goto("about:blank"), page.url()];

//# goto's timeout
return await failure(page.goto(`${origin}/hang`, { timeout: 150 }));

//# waitUntil
const state = () => page.evaluate(() => document.readyState);
await page.goto(`${origin}/never-loads.html`, { waitUntil: "domcontentloaded" });
const early = [await state(), await failure(page.waitForLoadState("load", { timeout: 150 }))];
await page.goto(`${origin}/never-loads.html?again`, { waitUntil: "commit" });
return [early, page.url(), await failure(page.goto(`${origin}/plain.html`, { waitUntil: "ready" }))];

//# a referer
await page.goto(`${origin}/form.html`, { referer: `${origin}/from` });
return await page.evaluate(() => document.referrer);

//# reload
await page.evaluate(() => { window.mark = 1; });
return [(await page.reload()).status(), await page.evaluate(() => window.mark)];

//# back and forward
await page.goto(`${origin}/form.html`);
await page.goBack();
const back = await page.title();
await page.goForward();
return [back, await page.title(), await page.goForward()];

//# content and setContent
await page.setContent("<!DOCTYPE html><title>Made</title><p>Some <b>text</b></p><script>document.title += '!'</script>");
return [await page.content(), await page.title(), page.url()];

//# setContent waits for its scripts
await page.setContent(`<script src="${origin}/extra.js"></script><p>After</p>`);
return [await page.evaluate(() => window.fromURL), await page.evaluate(() => document.readyState)];

//# a click on a link /shop.html
await page.getByRole("link", { name: "Order form" }).click();
await page.waitForLoadState();
return [page.url(), await page.locator("h1").textContent()];

//# waitForNavigation
const [response] = await Promise.all([page.waitForNavigation(), page.click("text=Order form")]);
return [response.status(), response.url(), await page.title()];

//# waitForURL by glob, pattern and predicate /app.html
await page.click("#leave");
await page.waitForURL("**/plain.html?left");
await page.waitForURL(/left$/);
await page.waitForURL((url) => url.searchParams.has("left"));
return [await page.title(), await failure(page.waitForURL("*/plain.html?left", { timeout: 100 }))];

//# navigation within the document
const [response] = await Promise.all([page.waitForNavigation({ url: "**/items/*" }), page.click("#open")]);
const inside = page.url();
await page.goBack();
return [response, inside, page.url()];

//# networkidle
const early = await failure(page.goto(`${origin}/never-idle.html`, { waitUntil: "networkidle", timeout: 800 }));
await page.goto(`${origin}/plain.html`, { waitUntil: "networkidle" });
await page.waitForLoadState("networkidle");
return [early, await page.title()];
