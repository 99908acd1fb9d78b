//# a handle as an argument /shop.html
const counter = await page.evaluateHandle(() => ({ n: 1 }));
await page.evaluate(({ held }) => held.n++, { held: counter });
return [await counter.jsonValue(), await counter.evaluate((c, more) => c.n + more, 5), counter.asElement()];

//# handles of primitives
const handles = await Promise.all([5, "text", null, undefined, NaN, "", false].map((v) => page.evaluateHandle((x) => x, v)));
return (await Promise.all(handles.map((handle) => handle.jsonValue()))).map(String);

//# properties
const held = await page.evaluateHandle(() => ({ tea: "green", node: document.body }));
const properties = await held.getProperties();
return [[...properties.keys()], await (await held.getProperty("tea")).jsonValue(), properties.get("node").asElement() !== null];

//# a disposed handle
const held = await page.evaluateHandle(() => ({}));
await held.dispose();
return await failure(held.evaluate(() => 1));

//# a handle dies with its document
const held = await page.$("h1");
await page.goto(`${origin}/plain.html`);
return [await failure(held.evaluate((h1) => h1.id)), await failure(held.click())];

//# $ and $$
const teas = await page.$$(".tea");
return [await page.$("#none"), teas.length, await teas[1].getAttribute("class"), await (await page.$("h3")).textContent()];

//# $ with strict
return await failure(page.$("h3", { strict: true }));

//# queries below a handle
const tea = await page.$(".sale");
return [await (await tea.$("h3")).innerText(), (await tea.$$("*")).length, await tea.$eval(".price", (e) => e.textContent), await tea.$$eval("em", (all) => all.length), await (await tea.$("xpath=..")).getAttribute("id")];

//# an element from evaluateHandle can be clicked
const button = await page.evaluateHandle(() => document.querySelector(".sale button"));
await button.asElement().click();
return await page.textContent("#cart");

//# a removed element can be read but not clicked
const button = await page.$(".sale button");
await button.evaluate((element) => element.remove());
return [await button.textContent(), await button.isVisible(), await button.boundingBox(), await failure(button.click())];

//# elementHandle and elementHandles
const [one, all] = [await page.locator("h1").elementHandle(), await page.locator("h3").elementHandles()];
return [await page.evaluate((h1) => h1.localName, one), await Promise.all(all.map((h3) => h3.textContent()))];

//# locator.evaluateHandle
const parent = await page.locator(".sale").evaluateHandle((tea) => tea.parentElement);
return await parent.getAttribute("id");

//# waitForElementState
const button = await page.$("button[disabled]");
await button.evaluate((element) => { setTimeout(() => { element.disabled = false; }, 50); });
await button.waitForElementState("enabled");
await button.waitForElementState("stable");
await button.evaluate((element) => { setTimeout(() => element.remove(), 50); });
await button.waitForElementState("hidden");
return await failure((await page.$("h1")).waitForElementState("hidden", { timeout: 150 }));

//# waitForSelector below a handle
const list = await page.$("#teas");
await list.evaluate((ul) => { setTimeout(() => ul.insertAdjacentHTML("beforeend", "<li id=new>New</li>"), 50); });
return await (await list.waitForSelector("#new")).textContent();

//# a handle's form methods /form.html
const [name, gift, size] = await Promise.all(["#name", "#gift", "#size"].map((css) => page.$(css)));
await name.fill("Ada");
await name.press("End");
await gift.check();
return [await name.inputValue(), await gift.isChecked(), await size.selectOption(await page.$("option[value=l]")), await name.isEditable()];
