//# a dialog that nothing handles is dismissed /app.html
await page.click("#remove");
return [await page.textContent("#out"), await page.evaluate(() => prompt("Anyone?"))];

//# accepting a confirm
let asked;
page.on("dialog", async (dialog) => { asked = [dialog.type(), dialog.message(), dialog.page() === page]; await dialog.accept(); });
await page.click("#remove");
return [asked, await page.textContent("#out")];

//# answering a prompt
page.once("dialog", (dialog) => dialog.accept(`${dialog.defaultValue()} 2`));
await page.click("#rename");
const first = await page.textContent("#out");
await page.click("#rename");
return [first, await page.textContent("#out")];

//# waiting for a dialog
const [coming, answer] = [page.waitForEvent("dialog"), page.evaluate(() => confirm("Sure?"))];
const dialog = await coming;
await dialog.dismiss();
return [await answer, await failure(dialog.accept())];

//# console messages
const heard = [];
page.on("console", (message) => heard.push([message.type(), message.text()]));
await page.evaluate(() => { console.log("tea", 2, true, null, undefined); console.warn("careful"); console.error("bad"); console.debug({ a: 1, b: true }, [1, 2]); });
return heard;

//# a console message's arguments
const [message] = await Promise.all([page.waitForEvent("console"), page.evaluate(() => console.info("n", { deep: { n: 1 } }))]);
return [await Promise.all(message.args().map((arg) => arg.jsonValue())), Object.keys(message.location()).includes("lineNumber")];

//# waitForEvent with a predicate
const second = page.waitForEvent("console", (message) => message.text() === "two");
const third = page.waitForEvent("console", { predicate: async (message) => message.text() === "three" });
await page.evaluate(() => ["one", "two", "three"].forEach((word) => console.log(word)));
return [(await second).text(), (await third).text()];

//# once and off
const heard = [];
const listener = (message) => heard.push(`on ${message.text()}`);
page.on("console", listener).once("console", (message) => heard.push(`once ${message.text()}`));
await page.evaluate(() => console.log(1));
await page.evaluate(() => console.log(2));
page.off("console", listener);
await page.evaluate(() => console.log(3));
page.addListener("console", listener).removeAllListeners("console");
await page.evaluate(() => console.log(4));
return heard;

//# page errors
const [error] = await Promise.all([page.waitForEvent("pageerror"), page.evaluate(() => { setTimeout(() => { throw new TypeError("spilt"); }); })]);
return [error instanceof Error, error.name, error.message];

//# the order of load events
const heard = [];
for (const event of ["framenavigated", "domcontentloaded", "load"]) page.on(event, () => heard.push(event));
await page.goto(`${origin}/plain.html`);
return heard;

//# a popup /shop.html
const opening = page.waitForEvent("popup");
await page.getByText("Terms").click();
const popup = await opening;
await popup.waitForLoadState();
const facts = [popup.url(), await popup.title(), (await popup.opener()) === page, page.context().pages().includes(popup)];
await popup.close();
return [facts, popup.isClosed(), page.context().pages().includes(popup), await failure(popup.title())];

//# a popup through the context
const [popup] = await Promise.all([page.context().waitForEvent("page"), page.evaluate(() => { open("/form.html"); })]);
const url = popup.url();
await popup.getByLabel("Full name").fill("Ada");
const value = await popup.inputValue("#name");
await Promise.all([popup.waitForEvent("close"), popup.evaluate(() => { setTimeout(close); })]);
return [url, value, popup.isClosed()];

//# a popup's dialog is dismissed too
const [popup] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => { window.opened = open(); })]);
const answer = await page.evaluate(() => opened.confirm("Here?"));
const url = popup.url();
await popup.close();
return [url, answer];

//# a new page
const other = await page.context().newPage();
const blank = other.url();
await other.goto(`${origin}/plain.html`);
await page.bringToFront();
const facts = [blank, await other.title(), await other.opener(), other.context() === page.context()];
const waiting = failure(other.waitForEvent("popup"));
await other.close();
return [facts, await waiting];

//# a download
const [download] = await Promise.all([page.waitForEvent("download"), page.click("#prices")]);
await download.saveAs("saved/prices.csv");
await page.setContent("<input type=file>");
await page.setInputFiles("input", "saved/prices.csv");
return [download.suggestedFilename(), download.url(), await download.failure(), typeof (await download.path()), await page.$eval("input", (input) => input.files[0].text())];

//# a cancelled download
const [download] = await Promise.all([page.waitForEvent("download"), page.evaluate(() => { location.href = "/download?endless"; })]);
await download.cancel();
return [await download.failure(), await failure(download.path())];
