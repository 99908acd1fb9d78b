//# an element that a framework replaces all the time /plain.html
await page.setContent(`<div id=root></div><script>
  let clicks = 0;
  const draw = () => { root.innerHTML = "<p>" + clicks + "</p><input value=kept>"; };
  draw(); setInterval(draw, 30);</script>`);
const read = [];
for (let i = 0; i < 15; i++) read.push(await page.textContent("p"), await page.inputValue("input"), ...(await page.locator("p").allTextContents()), await page.locator("p").isVisible());
return [...new Set(read)];

//# a click waits for an element to stop moving
await page.setContent(`<style>@keyframes in { from { margin-left: 600px } }</style><button style="animation: in 150ms linear" onclick="this.textContent = getComputedStyle(this).marginLeft">Go</button>`);
// Until the animation has started, the button stands still for Playwright.
await page.evaluate(() => Promise.all(document.getAnimations().map((animation) => animation.ready)).then(() => {}));
await page.click("button");
return await page.textContent("button");

//# a click under a sticky header and inside a scrolling pane
await page.setContent(`<header style="position: fixed; inset: 0 0 auto; height: 200px; background: red; z-index: 1"></header>
  <div style="height: 1500px"></div><div style="height: 100px; overflow: auto"><p style="height: 900px"></p><button onclick="this.textContent = 1">Deep</button></div><div style="height: 1500px"></div>`);
await page.evaluate(() => scrollTo(0, 1450));
await page.click("button");
return await page.textContent("button");

//# SVG elements
await page.setContent(`<svg width=100 height=100><g role=button aria-label=Dot onclick="this.dataset.hit = 1"><circle cx=50 cy=50 r=20 /></g><text y=10>Label</text></svg>`);
await page.getByRole("button", { name: "Dot" }).click();
return [await page.getAttribute("g", "data-hit"), await page.textContent("svg text"), await failure(page.innerText("svg text")), await page.locator("circle").boundingBox()];

//# a handle to a text node
const text = await page.evaluateHandle(() => document.querySelector("h1").firstChild);
return [text.asElement() === text, await text.evaluate((node) => node.data)];

//# fields in a shadow root
await page.setContent(`<div><template shadowrootmode=open><label>Inner <input></label><slot></slot></template><b>Slotted</b></div>`);
await page.getByLabel("Inner").fill("x");
await page.getByLabel("Inner").press("y");
return [await page.inputValue("input"), await page.locator("div input").evaluate((input) => input.value), await page.getByText("Slotted").isVisible(), await page.locator("//input").count()];

//# typing into a field that has text
await page.setContent(`<input value=end><textarea>end</textarea><div contenteditable>end</div>`);
for (const css of ["input", "textarea", "div"]) await page.locator(css).pressSequentially("ab");
return [await page.inputValue("input"), await page.inputValue("textarea"), await page.innerText("div")];

//# change fires when a filled field is left
await page.setContent(`<input onchange="document.title = this.value"><input>`);
await page.locator("input").first().fill("a");
const before = await page.title();
await page.locator("input").last().fill("b");
return [before, await page.title()];

//# a select that navigates
await page.setContent(`<select onchange="location.href = this.value"><option>None<option value="/form.html">Form</select>`);
const chosen = await page.selectOption("select", "Form");
await page.waitForURL("**/form.html");
return [chosen, await page.title()];

//# a select that asks first
await page.setContent(`<select onchange="confirm('Sure?')"><option>None<option value="f">Form</select>`);
return await page.selectOption("select", "Form");

//# a large result and a large argument
const rows = await page.evaluate(() => Array.from({ length: 5000 }, (_, id) => ({ id, name: `row ${id}` })));
return [rows.length, await page.evaluate(({ rows, text }) => rows.at(-1).name + text.length, { rows, text: "é".repeat(500000) })];

//# many elements
await page.setContent(Array.from({ length: 1500 }, (_, i) => `<a>${i}</a>`).join(""));
return [await page.$$eval("a", (all) => all.at(-1).text), (await page.locator("a").allTextContents()).length];

//# a method or a class instance sent to the page
const helpers = { double(n) { return n * 2; }, async triple(n) { return n * 3; } };
class Point { x = 1; get y() { return 2; } }
return [await page.evaluate(helpers.double, 2), await page.evaluate(helpers.triple, 2), await page.evaluate((p) => p, new Point()), await page.evaluate(() => new (class { a = 1; })())];

//# a function inside an argument
return await page.evaluate((options) => typeof options.done, { done() {} }).catch(() => "error");

//# window of another site as a result /frames.html
return await page.evaluate(() => ({ near: typeof frames.near, far: frames.far === frames[1], list: [...document.querySelectorAll("iframe")].map((frame) => frame.id) }));

//# a frame that is added later and loads slowly
await page.evaluate(() => { setTimeout(() => document.body.insertAdjacentHTML("beforeend", `<iframe id=late style="margin-top: 300px" src="http://localhost:${location.port}/redirect?to=/inner.html"></iframe>`), 50); });
await page.frameLocator("#late").getByRole("button").click();
return await page.frameLocator("#late").getByRole("button").textContent();

//# a dialog while a page loads /plain.html
const asked = [];
page.on("dialog", (dialog) => { asked.push(dialog.message()); return dialog.accept(); });
await page.route("**/asks", (route) => route.fulfill({ contentType: "text/html", body: "<script>alert(1); document.title = prompt(2, 'default')</script>" }));
await page.goto(`${origin}/asks`);
return [asked, await page.title()];

//# a page that redirects itself while it loads
await page.route("**/hop", (route) => route.fulfill({ contentType: "text/html", body: "<script>location.replace('/form.html')</script>" }));
await page.goto(`${origin}/hop`);
return await page.getByRole("heading").textContent();

//# an address that is a download
const [download, said] = await Promise.all([page.waitForEvent("download"), page.goto(`${origin}/download`).catch((error) => error.message.includes("Download is starting"))]);
return [said, download.suggestedFilename(), page.url()];

//# an upload's request and a body that is not text
const [request] = await Promise.all([page.waitForRequest("**/echo"), page.evaluate(() => { fetch("/api/echo", { method: "POST", body: new Uint8Array([0, 200, 255]) }); })]);
await page.route("**/bytes", (route) => route.fulfill({ body: Buffer.from([1, 254]) }));
return [[...request.postDataBuffer()], await page.evaluate(async () => [...new Uint8Array(await (await fetch("/bytes")).arrayBuffer())])];

//# an empty answer
await page.route("**/empty", (route) => route.fulfill({ status: 204 }));
await page.route("**/blank", (route) => route.fulfill());
return await page.evaluate(async () => [(await fetch("/empty")).status, await (await fetch("/blank")).text()]);

//# a worker's requests and messages
await page.route("**/api/items", (route) => route.fulfill({ json: "routed" }));
return await page.evaluate(() => new Promise((resolve) => {
  new Worker(URL.createObjectURL(new Blob([`fetch("${location.origin}/api/items").then((r) => r.json()).then(postMessage)`]))).onmessage = (event) => resolve(event.data);
}));

//# setContent twice, with a route for its image
await page.route("**/dot.svg", (route) => route.fulfill({ contentType: "image/svg+xml", body: '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>' }));
await page.setContent("<button>One</button>");
await page.click("button");
await page.setContent(`<img src="/dot.svg"><button onclick="this.textContent = 2">Two</button>`, { waitUntil: "networkidle" });
await page.click("button");
return [await page.$eval("img", (img) => img.naturalWidth), await page.textContent("button")];
