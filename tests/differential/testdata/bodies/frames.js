//# the frame tree /frames.html
const tree = (frame) => [frame.name(), frame.url(), frame.childFrames().map(tree)];
return [tree(page.mainFrame()), page.frames().length, page.mainFrame().parentFrame()];

//# finding a frame
return [page.frame("far").url(), page.frame({ url: /near$/ }).name(), page.frame({ name: "near" }).parentFrame() === page.mainFrame(), page.frame("none"), page.frame("far").page() === page];

//# locators stay in their frame
return [await page.getByRole("button").count(), await page.frame("near").locator("h1").count(), await page.getByText("Deep text").count()];

//# a frame locator
const inner = page.frameLocator("#near");
await inner.getByLabel("Card holder").fill("Ada");
await inner.getByRole("button").click();
return await inner.getByRole("button").textContent();

//# a frame of another site
const inner = page.locator("#far").contentFrame();
await inner.getByLabel("Card holder").fill("Bo");
await inner.getByText("Pay").click();
return [await inner.locator("button").evaluate((button) => [button.textContent, location.hostname]), await inner.owner().getAttribute("name")];

//# nested frame locators
return await page.frameLocator("#far").frameLocator("iframe").locator("p").allTextContents();

//# frame locators are strict
const frames = page.frameLocator("iframe");
return [await failure(frames.locator("button").click()), await frames.last().locator("a").evaluate((a) => a.hostname), await frames.first().locator("a").count(), await page.frameLocator("#none").locator("a").count()];

//# boxes are in the page's coordinates
return [await page.frameLocator("#near").locator("button").boundingBox(), await page.frame("far").locator("button").boundingBox()];

//# a frame's own methods
const frame = page.frame("far");
await frame.fill("#card", "Cy");
await frame.click("button");
return [await frame.title(), await frame.textContent("button"), await frame.evaluate(() => location.search), await frame.$$eval("a", (all) => all.length)];

//# from elements to frames and back
const frame = await (await page.$("#far")).contentFrame();
return [frame.name(), await (await frame.frameElement()).getAttribute("id"), (await (await frame.$("a")).ownerFrame()) === frame, await (await page.$("h1")).contentFrame()];

//# a handle belongs to its frame
return await failure(page.frame("far").evaluate((h1) => h1.id, await page.$("h1")));

//# a frame navigates
const frame = page.frame("near");
await Promise.all([frame.waitForURL("**/plain.html"), frame.click("a")]);
const title = await frame.title();
const response = await frame.goto(`${origin}/form.html`);
return [title, response.status(), response.frame() === frame, await frame.title(), page.url()];

//# frames come and go
const [frame] = await Promise.all([page.waitForEvent("frameattached"), page.evaluate(() => { document.body.insertAdjacentHTML("beforeend", "<iframe id=new src=/plain.html></iframe>"); })]);
const text = await page.frameLocator("#new").locator("h1").textContent();
const [gone] = await Promise.all([page.waitForEvent("framedetached"), page.$eval("#new", (iframe) => iframe.remove())]);
return [text, gone === frame, frame.isDetached(), await failure(frame.evaluate(() => 1))];
