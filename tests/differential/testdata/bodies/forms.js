//# fill replaces the value /form.html
await page.getByLabel("Email").fill("new@example.test");
await page.fill("#notes", "two\nlines");
return [await page.inputValue("#email"), await page.locator("#notes").inputValue()];

//# fill's events
await page.evaluate(() => record("focus", "input", "keydown"));
await page.locator("#name").fill("Ada");
return await page.evaluate(() => seen);

//# fill of special inputs
await page.fill("#count", "12");
await page.fill("#day", "2024-02-29");
await page.fill("#strength", "7");
return await Promise.all(["#count", "#day", "#strength"].map((css) => page.inputValue(css)));

//# fill refuses what cannot take the text
return [await failure(page.fill("#count", "many")), await failure(page.fill("#gift", "x")), await failure(page.fill("h1", "x")), await failure(page.fill("#name", 5))];

//# fill waits for an editable field
return [await failure(page.fill("#locked", "x", { timeout: 150 })), await failure(page.fill("#off", "x", { timeout: 150 }))];

//# fill through a label
await page.getByText("Email address").fill("by@label.test");
return await page.getByText("Email address").inputValue();

//# fill of editable content
await page.locator("#editor").fill("Final text");
return await page.locator("#editor").innerText();

//# clear
await page.locator("#email").clear();
return await page.inputValue("#email");

//# pressSequentially sends each key
await page.evaluate(() => record("keydown", "input", "keyup"));
await page.locator("#name").pressSequentially("aB é東한😀", { delay: 1 });
return [await page.inputValue("#name"), await page.evaluate(() => seen)];

//# type adds to what is there
await page.type("#notes", "one ");
await page.type("#notes", "two\n");
return await page.inputValue("#notes");

//# press with modifiers
const name = page.locator("#name");
await name.fill("tea time");
await name.press("ControlOrMeta+A");
await name.press("Backspace");
await name.press("Shift+KeyA");
await name.press("+");
return await name.inputValue();

//# an unknown key
return await failure(page.press("#name", "NoSuchKey"));

//# Enter submits
await page.fill("#name", "Ada");
await page.press("#name", "Enter");
await page.waitForURL(/plain/);
return page.url();

//# check and uncheck
await page.getByLabel("Gift wrap").check();
await page.check("#gift");
await page.getByLabel("Newsletter").uncheck();
return [await page.isChecked("#gift"), await page.isChecked("#news")];

//# setChecked and ARIA checkboxes
const agree = page.getByRole("checkbox", { name: "Agree" });
await agree.setChecked(true);
await page.setChecked("#news", false);
return [await agree.isChecked(), await page.isChecked("#news")];

//# radio buttons
await page.getByLabel("Express").check();
return [await page.getByLabel("Standard").isChecked(), await failure(page.getByLabel("Express").uncheck()), await failure(page.check("#name"))];

//# a checkbox that refuses
await page.$eval("#gift", (box) => { box.onclick = () => false; });
return await failure(page.check("#gift"));

//# selectOption
const size = page.getByLabel("Size");
return [await size.selectOption("m"), await size.selectOption("Large"), await size.selectOption({ label: "Small" }), await size.selectOption({ index: 2 }), await size.selectOption({ value: "m" }), await size.inputValue()];

//# selectOption of several and of none
return [await page.selectOption("#extras", ["Honey", "Milk"]), await page.selectOption("#extras", []), await page.selectOption("#extras", null)];

//# selectOption's events
await page.evaluate(() => record("input", "change"));
await page.selectOption("#size", "l");
return await page.evaluate(() => seen);

//# selectOption waits for the option
await page.$eval("#size", (select) => { setTimeout(() => select.add(new Option("Huge", "xl")), 50); });
return [await page.selectOption("#size", "xl"), await failure(page.selectOption("#size", "none", { timeout: 150 })), await failure(page.selectOption("#name", "x"))];

//# focus and blur
const focused = () => page.evaluate(() => document.activeElement.id);
await page.focus("#email");
const first = await focused();
await page.locator("#email").blur();
return [first, await focused()];

//# selectText
await page.locator("#email").selectText();
await page.keyboard.type("x");
await page.locator("h1").selectText();
return [await page.inputValue("#email"), await page.evaluate(() => String(getSelection()).trim())];

//# keyboard
await page.focus("#name");
await page.keyboard.type("Hello World");
await page.keyboard.down("Shift");
for (let i = 0; i < 5; i++) await page.keyboard.press("ArrowLeft");
await page.keyboard.up("Shift");
await page.keyboard.insertText("茶");
await page.keyboard.press("Tab");
return [await page.inputValue("#name"), await page.evaluate(() => document.activeElement.id)];

//# what key events hold
await page.evaluate(() => addEventListener("keydown", (e) => seen.push([e.key, e.code, e.keyCode, e.shiftKey, e.ctrlKey, e.isTrusted].join())));
for (const key of ["a", "A", "Digit1", "Escape", "Space", "Control+k", "F2"]) await page.keyboard.press(key);
return await page.evaluate(() => seen);

//# files from the workspace
await page.getByLabel("Attachment").setInputFiles("notes.txt");
await page.setInputFiles("#files", ["notes.txt", "table.csv"]);
return await page.$$eval("[type=file]", (inputs) => Promise.all(inputs.flatMap((input) => [...input.files]).map(async (file) => [file.name, await file.text()])));

//# files from memory, then none
const input = page.locator("#file");
await page.evaluate(() => record("input", "change"));
await input.setInputFiles({ name: "made.json", mimeType: "application/json", buffer: Buffer.from('{"é":1}') });
const file = await input.evaluate(async ({ files }) => [files[0].name, files[0].type, await files[0].text()]);
await input.setInputFiles([]);
return [file, await input.evaluate(({ files }) => files.length), await page.evaluate(() => seen)];

//# files that cannot be set
return [await failure(page.setInputFiles("#file", "missing.txt")), await failure(page.setInputFiles("#file", ["notes.txt", "table.csv"]))];

//# the file chooser
const choosing = page.waitForEvent("filechooser");
await page.getByText("Choose files").click();
const chooser = await choosing;
await chooser.setFiles(["table.csv"]);
return [chooser.isMultiple(), chooser.page() === page, await chooser.element().evaluate((input) => input.files[0].name)];
