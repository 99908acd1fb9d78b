//# an action waits for its element /plain.html
await page.evaluate(() => { setTimeout(() => { document.body.innerHTML = "<button onclick='this.textContent = 1'>Late</button>"; }, 80); });
await page.getByRole("button", { name: "Late" }).click();
return await page.textContent("button");

//# a click waits until the button is enabled
await page.setContent("<button disabled onclick='this.textContent = 1'>Go</button><script>setTimeout(() => { document.querySelector('button').disabled = false; }, 80)</script>");
await page.click("button");
return await page.textContent("button");

//# a click follows an element that is replaced
await page.setContent("<button hidden>Go</button><script>setTimeout(() => { document.body.innerHTML = '<button onclick=\"this.textContent = 2\">Go</button>'; }, 80)</script>");
await page.click("button");
return await page.textContent("button");

//# a read waits for its element
await page.evaluate(() => { setTimeout(() => { document.body.innerHTML = "<p hidden>Late</p>"; }, 50); });
return await page.locator("p").textContent();

//# a missing element is a TimeoutError
const missing = page.locator("#none");
return [await failure(missing.click({ timeout: 100 })), await failure(missing.innerText({ timeout: 100 })), await failure(missing.evaluate(() => 1, null, { timeout: 100 }))];

//# the words of a timeout
return await page.locator("#none").click({ timeout: 100 }).catch((error) => error.message.startsWith("locator.click: Timeout 100ms exceeded"));

//# setDefaultTimeout
page.setDefaultTimeout(100);
return [await failure(page.click("#none")), await failure(page.waitForEvent("popup")), await failure(page.waitForURL("**/never"))];

//# waitFor each state
const note = page.locator("p");
const soon = (script) => page.evaluate(`setTimeout(() => { ${script} }, 30)`);
await soon("document.body.innerHTML = '<p hidden>Note</p>'");
await note.waitFor({ state: "attached" });
await soon("document.querySelector('p').hidden = false");
await note.waitFor();
const shown = await note.isVisible();
await soon("document.querySelector('p').hidden = true");
await note.waitFor({ state: "hidden" });
await soon("document.querySelector('p').remove()");
await note.waitFor({ state: "detached" });
return [shown, await note.count()];

//# waitForSelector's results
return [await (await page.waitForSelector("h1")).textContent(), await page.waitForSelector("#none", { state: "hidden" }), await failure(page.waitForSelector("title", { timeout: 100 })), await failure(page.waitForSelector("h1", { state: "shiny" }))];

//# a wait outlives a navigation
await page.evaluate(() => { setTimeout(() => { location.href = "/form.html"; }, 30); });
await page.waitForSelector("#email");
await page.evaluate(() => { setTimeout(() => { location.href = "/shop.html"; }, 30); });
await page.waitForFunction(() => document.title === "Tea shop");
return await page.title();

//# waitForFunction gives a handle
await page.evaluate(() => { setTimeout(() => { window.ready = { n: 3 }; }, 50); });
return await (await page.waitForFunction((key) => window[key], "ready")).jsonValue();

//# waitForFunction with an expression and an interval
await page.evaluate(() => { window.n = 0; });
return await (await page.waitForFunction("++window.n >= 3 && window.n", null, { polling: 10 })).jsonValue();

//# waitForFunction's failures
return [await failure(page.waitForFunction(() => false, null, { timeout: 100 })), await failure(page.waitForFunction(() => missingName.x)), await failure(page.waitForFunction(() => 1, null, { polling: "mutation" }))];

//# waitForFunction with a handle
const h1 = await page.$("h1");
await h1.evaluate((element) => { setTimeout(() => { element.id = "done"; }, 30); });
return await (await page.waitForFunction((element) => element.id, h1)).jsonValue();

//# waitForTimeout
const started = Date.now();
await page.waitForTimeout(40);
return Date.now() - started >= 35;

//# a race of two waits
await page.evaluate(() => { setTimeout(() => { document.body.innerHTML = "<p id=good>Saved</p>"; }, 30); });
return await Promise.race(["#bad", "#good"].map((css) => page.waitForSelector(css).then(() => css, () => "neither")));

//# waiting for a list to load /app.html
await page.getByText("Load items").click();
await page.locator("#spinner").waitFor({ state: "hidden" });
return await page.locator("li").allTextContents();
