//# getByRole by name /shop.html
const count = (options) => page.getByRole("button", options).count();
return [await count(), await count({ name: "add to" }), await count({ name: "add to cart", exact: true }), await count({ name: "Add to cart", exact: true }), await count({ name: /^s/i })];

//# getByRole by state
const texts = (role, options) => page.getByRole(role, options).allTextContents();
return [await texts("tab", { selected: true }), await texts("button", { pressed: true }), await texts("button", { expanded: false }), await texts("button", { disabled: true })];

//# getByRole by level
return [await page.getByRole("heading", { level: 3 }).allTextContents(), await page.getByRole("heading", { name: "Loose leaf tea", exact: true }).count()];

//# getByRole with hidden elements
return [await page.getByRole("listitem").count(), await page.getByRole("listitem", { includeHidden: true }).count()];

//# getByRole in a table
const row = page.getByRole("row", { name: "Assam" });
return [await row.getByRole("cell").allInnerTexts(), await page.getByRole("columnheader").allInnerTexts(), await page.getByRole("row").count()];

//# landmarks and links
return await page.getByRole("navigation", { name: "Main" }).getByRole("link").allTextContents();

//# getByText
const tags = (...args) => page.getByText(...args).evaluateAll((all) => all.map((e) => e.localName));
return [await tags("green"), await tags("green tea", { exact: true }), await tags("Loose leaf tea", { exact: true }), await tags(/^\$\d\.\d0$/), await tags("Send order")];

//# text with quotes and selector syntax
const count = (text) => page.getByText(text).count();
return [await count('say "hello"'), await count("it's free >> always \\ 你好"), await count(/"hello" & it's/), await count(/free >> always/)];

//# names with quotes and selector syntax
await page.setContent(`<button>Say "hi" \\ [now] >> it's</button>`);
return [await page.getByRole("button", { name: 'Say "hi" \\ [now] >> it\'s' }).count(), await page.getByRole("button", { name: /"hi" \\ \[now\] >> it's/ }).count()];

//# getByAltText, getByTitle and getByTestId
return [await page.getByAltText("teapot").count(), await page.getByAltText("teapot", { exact: true }).count(), await page.getByTitle(/shop$/).textContent(), await page.getByTestId("tea-2").getAttribute("data-stock"), await page.getByTestId(/tea-[13]/).count(), await page.getByTestId("tea").count()];

//# filter by text
const teas = page.locator(".tea");
return [await teas.filter({ hasText: "black" }).count(), await teas.filter({ hasNotText: "Add" }).locator("h3").textContent(), await teas.filter({ hasText: /\$[34]/ }).count()];

//# filter by a descendant
const sale = page.getByText("Sale");
return [await page.locator(".tea").filter({ has: sale }).count(), await page.locator(".tea", { hasNot: sale, hasText: "cart" }).count()];

//# filter by visibility
return [await page.locator(".tea").filter({ visible: true }).count(), await page.locator(".tea").filter({ visible: false }).count()];

//# and, or
return [await page.getByRole("button").and(page.locator("[disabled]")).textContent(), await page.locator("h2").or(page.locator("h1")).evaluateAll((all) => all.map((e) => e.localName))];

//# first, last and nth
const names = page.locator("h3");
return [await names.first().textContent(), await names.last().textContent(), await names.nth(1).textContent(), await names.nth(9).count(), await names.nth(-1).textContent()];

//# all
const prices = [];
for (const tea of await page.getByRole("listitem").all()) prices.push(await tea.locator(".price").innerText());
return prices;

//# a locator inside a locator
return await page.locator(".sale").locator(page.getByRole("heading").or(page.locator("em"))).allTextContents();

//# text pseudo-classes
const count = (css) => page.locator(css).count();
return [await count('li:has-text("black")'), await count('h3:text("TEA")'), await count(':text-is("Green tea")'), await count('h3:text-matches("^(green|white)", "i")')];

//# structural pseudo-classes
const count = (css) => page.locator(css).count();
return [await count(".tea:visible"), await count("li:has(em)"), await count('li:not(:has-text("Sale"))'), await count("h1, h2"), await page.locator(":nth-match(h3, 2)").textContent(), await count('li:has-text("Black") + li > h3')];

//# text=
const count = (selector) => page.locator(selector).count();
return [await count("text=green"), await count('text="Green"'), await count('text="Green tea"'), await count("text=/black\\s+TEA/i"), await count('"Sale"')];

//# role=, id= and data-testid=
return [await page.locator('role=button[name="Sold out"]').count(), await page.locator("id=cart").count(), await page.locator("data-testid=tea-1").count()];

//# XPath
return [await page.locator("//li[2]/h3").textContent(), await page.locator("xpath=//td").count(), await page.getByText("Sale").locator("..").getAttribute("data-testid"), await page.locator(".sale").locator("xpath=following-sibling::li").count()];

//# chains with >>
return [await page.locator("#teas >> text=Add to cart >> nth=1").count(), await page.locator("css=.tea >> visible=true").count(), await page.locator("#teas").locator("> li").count(), await page.locator(".sale").locator(":scope > h3").textContent()];

//# open shadow roots
await page.getByRole("button", { name: "Open guide" }).click();
return [await page.locator("tea-card .note").textContent(), await page.locator("tea-card button").textContent(), await page.getByText("Brewing").count()];

//# locators are strict
const buttons = page.getByRole("button", { name: "Add to cart" });
return [await failure(buttons.click()), await failure(buttons.textContent()), await failure(buttons.isVisible()), await failure(buttons.waitFor())];

//# the older forms take the first match
await page.click("text=Add to cart");
return [await page.textContent("#cart"), await page.innerText("h3"), await failure(page.click("text=Add to cart", { strict: true }))];

//# a bad selector fails at once
return [await failure(page.locator("li[").count()), await failure(page.click("nonsense=1")), await failure(page.locator("//[").click())];

//# reading text
const mixed = page.locator("#mixed");
return [await mixed.textContent(), await mixed.innerText(), await mixed.innerHTML(), await page.locator("h2").innerText(), await page.locator("h3").allInnerTexts()];

//# attributes
return [await page.getByText("Terms").getAttribute("href"), await page.locator("h1").getAttribute("none"), await page.getAttribute("[hidden]", "hidden")];

//# visibility does not wait
return [await page.locator("h1").isVisible(), await page.getByTestId("tea-4").isVisible(), await page.locator("#none").isVisible(), await page.locator("#none").isHidden(), await page.isHidden("h1")];

//# a locator knows its page
return [page.locator("h1").page() === page, await page.locator("h1").describe("the title").textContent()];

//# getByLabel /form.html
const id = (...args) => page.getByLabel(...args).getAttribute("id");
return [await id("full name"), await id("Email address", { exact: true }), await id("Quantity"), await id(/^Delivery/), await page.getByLabel("email", { exact: true }).count()];

//# getByPlaceholder
return [await page.getByPlaceholder("ada").getAttribute("id"), await page.getByPlaceholder(/driver$/).getAttribute("id")];

//# form roles
const count = (role, options) => page.getByRole(role, options).count();
return [await count("textbox"), await count("checkbox", { checked: true }), await count("radio"), await count("combobox"), await count("listbox"), await count("spinbutton"), await count("slider"), await count("option")];

//# element states
const states = async (css) => [await page.isEnabled(css), await page.isDisabled(css), await page.isEditable(css)];
return [await states("#name"), await states("#locked"), await states("#off"), await states("#editor"), await page.isChecked("#news"), await page.getByText("Gift wrap").isChecked()];

//# a state that the element cannot have
return [await failure(page.isChecked("h1")), await failure(page.inputValue("h1")), await failure(page.isEditable("h1"))];
