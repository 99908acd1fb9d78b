//# waitForResponse /app.html
const [response] = await Promise.all([page.waitForResponse("**/api/items*"), page.click("#load")]);
return [response.status(), response.url(), await response.json(), await response.headerValue("X-Total"), await response.finished(), (await response.body()).length];

//# waitForResponse with a predicate
const coming = page.waitForResponse(async (r) => r.request().method() === "POST" && (await r.text()).includes("Oolong"));
await page.click("#load");
await page.click("#save");
return (await (await coming).json()).body;

//# waitForRequest
const [request] = await Promise.all([page.waitForRequest(/echo/), page.click("#save")]);
return [request.method(), request.resourceType(), request.postData(), request.postDataJSON(), request.headers()["x-client"], request.frame() === page.mainFrame(), (await request.response()).status(), request.failure(), request.isNavigationRequest()];

//# a form's fields
const [request] = await Promise.all([page.waitForRequest("**/echo"), page.evaluate(() => { fetch("/api/echo", { method: "PUT", body: new URLSearchParams({ a: "1 2" }) }); })]);
return [request.postDataJSON(), request.postDataBuffer().length, (await request.allHeaders())["content-type"]];

//# the order of network events
const heard = [];
const requests = new Set();
page.on("request", (request) => { heard.push("request"); requests.add(request); });
page.on("response", (response) => { heard.push("response"); requests.add(response.request()); });
await Promise.all([page.waitForEvent("requestfinished"), page.click("#load")]);
return [heard, requests.size];

//# a failed request
const [request] = await Promise.all([page.waitForEvent("requestfailed"), page.evaluate(() => { fetch("/drop").catch(() => {}); })]);
return [request.failure(), await request.response(), request.postData()];

//# the resources of a load
const types = [];
page.on("request", (request) => types.push(request.resourceType()));
await page.goto(`${origin}/plain.html`);
await page.addScriptTag({ url: "/extra.js" });
await page.addStyleTag({ url: "/extra.css" });
return types;

//# no response in time
return await failure(page.waitForResponse("**/never", { timeout: 100 }));

//# fulfill with JSON
await page.route("**/api/items*", (route) => route.fulfill({ json: [{ name: "Mock" }] }));
await page.click("#load");
return await page.locator("li").textContent();

//# fulfill with a status, headers and a body
await page.route(/made-up/, (route) => route.fulfill({ status: 418, contentType: "text/plain", headers: { "X-Kind": "pot" }, body: "short and stout ☕" }));
return await page.evaluate(async () => {
  const r = await fetch("/made-up");
  return [r.status, r.headers.get("content-type"), r.headers.get("x-kind"), await r.text()];
});

//# fulfill from a file
await page.route("**/data", (route) => route.fulfill({ path: "mock.json" }));
return await page.evaluate(async () => { const r = await fetch("/data"); return [r.headers.get("content-type"), await r.json()]; });

//# fulfill a document
await page.route("**/virtual", (route) => route.fulfill({ contentType: "text/html", body: "<title>Virtual</title>" }));
return [(await page.goto(`${origin}/virtual`)).status(), await page.title()];

//# fulfill for another origin
await page.route("http://api.other.test/**", (route) => route.fulfill({ json: { ok: 1 } }));
return await page.evaluate(async () => (await fetch("http://api.other.test/v1", { method: "PUT", headers: { "X-A": "1" } })).json());

//# abort
await page.route("**/api/**", (route) => route.abort());
const [request] = await Promise.all([page.waitForEvent("requestfailed"), page.click("#load")]);
await page.getByText("Failed").waitFor();
return request.failure();

//# abort with a reason
await page.route("**/plain.html", (route) => route.abort("internetdisconnected"));
return await page.goto(`${origin}/plain.html`).catch((error) => error.message.includes("ERR_INTERNET_DISCONNECTED"));

//# continue with changes
await page.route("**/api/echo", (route, request) => route.continue({ method: "PUT", postData: { was: request.postDataJSON().name }, headers: { ...request.headers(), "x-client": "script" } }));
await page.click("#save");
return JSON.parse(await page.locator("#out:not(:empty)").textContent());

//# continue to another URL
await page.route("**/old", (route) => route.continue({ url: `${origin}/api/items` }));
return await page.evaluate(async () => (await fetch("/old")).json());

//# fetch, change and fulfill
await page.route("**/api/items*", async (route) => {
  const response = await route.fetch();
  await route.fulfill({ response, json: [...(await response.json()), { name: "Added" }] });
});
const [response] = await Promise.all([page.waitForResponse(/items/), page.click("#load")]);
await page.getByText("Added").waitFor();
return [await page.locator("li").allTextContents(), response.headers()["x-total"]];

//# the newest route is asked first
const asked = [];
await page.route("**/*", (route) => { asked.push("old"); return route.continue(); });
await page.route("**/echo", (route) => { asked.push("new"); return route.fallback({ headers: { "x-client": "passed on" } }); });
return [await page.evaluate(async () => (await (await fetch("/api/echo")).json()).client), asked];

//# times and unroute
const get = () => page.evaluate(async () => (await fetch("/api/items")).status);
const teapot = (route) => route.fulfill({ status: 418 });
await page.route("**/items", teapot, { times: 1 });
const statuses = [await get(), await get()];
await page.route(/items/, teapot);
statuses.push(await get());
await page.unroute(/items/, teapot);
statuses.push(await get());
await page.route((url) => url.pathname === "/api/items", teapot);
statuses.push(await get());
await page.unrouteAll({ behavior: "wait" });
return [...statuses, await get()];

//# globs
const hits = [];
for (const glob of ["**/*.{png,jpg}", "**/a/*", "**/a/**", "**/q?x=1", "**/a/**/c.png", `${origin}/a/b`]) await page.route(glob, (route) => { hits.push(`${glob} ${new URL(route.request().url()).pathname}`); return route.fallback(); });
for (const path of ["/a/b", "/a/b/c.png", "/a/c.png", "/q?x=1", "/qqx=1"]) await page.evaluate((p) => fetch(p).then(() => {}), path);
return hits;

//# a route is handled once
let second;
await page.route("**/x", async (route) => { await route.fulfill({ body: "1" }); second = failure(route.abort()); });
await page.evaluate(() => fetch("/x").then(() => {}));
while (!second) await page.waitForTimeout(5);
return await second;

//# extra headers
await page.setExtraHTTPHeaders({ "X-Client": "extra" });
return [await page.evaluate(async () => (await (await fetch("/api/echo")).json()).client)];

//# routes reach frames of other sites /frames.html
await page.route("**/api/items", (route) => route.fulfill({ json: route.request().frame().name() }));
return await page.frame("far").evaluate(async () => (await fetch("/api/items")).json());
