//# a click's events /pointer.html
await page.evaluate(() => record("mousedown", "mouseup", "click"));
await page.click("#pad");
return await page.evaluate(() => seen);

//# dblclick and clickCount
await page.evaluate(() => record("click", "dblclick"));
await page.dblclick("#pad");
await page.locator("#pad").click({ clickCount: 3 });
return await page.evaluate(() => seen);

//# other buttons
await page.evaluate(() => record("mousedown", "contextmenu"));
await page.click("#pad", { button: "right" });
await page.click("#bin", { button: "middle", delay: 5 });
return await page.evaluate(() => seen);

//# modifiers and position
await page.evaluate(() => record("click"));
await page.click("#pad", { modifiers: ["Shift", "Alt"], position: { x: 5, y: 7 } });
await page.click("#pad");
return await page.evaluate(() => seen);

//# a trial clicks nothing
await page.evaluate(() => record("click"));
await page.click("#pad", { trial: true });
return await page.evaluate(() => seen);

//# a covered element
await page.evaluate(() => record("click"));
const refused = await failure(page.click("#covered", { timeout: 200 }));
await page.click("#covered", { force: true });
return [refused, await page.evaluate(() => seen)];

//# a click waits for the cover to go
await page.evaluate(() => { record("click"); setTimeout(() => cover.remove(), 80); });
await page.click("#covered");
return await page.evaluate(() => seen);

//# a click scrolls
await page.evaluate(() => { far.onclick = () => { far.textContent = "Reached"; }; });
await page.click("#far");
return [await page.textContent("#far"), await page.evaluate(() => scrollY > 1000)];

//# scrollIntoViewIfNeeded
await page.locator("#pad").scrollIntoViewIfNeeded();
const before = await page.evaluate(() => scrollY);
await page.locator("#far").scrollIntoViewIfNeeded();
const { y } = await page.locator("#far").boundingBox();
return [before, y >= 0 && y < 720];

//# hover opens a menu
await page.hover("#menu");
await page.getByText("Item").click();
return await page.evaluate(() => location.hash);

//# boundingBox
return [await page.locator("#pad").boundingBox(), await page.locator("#menu a").boundingBox()];

//# dragTo
await page.locator("#card").dragTo(page.locator("#bin"));
return await page.textContent("#bin");

//# dragAndDrop with positions
await page.evaluate(() => record("mousedown", "mouseup"));
await page.dragAndDrop("#pad", "#bin", { sourcePosition: { x: 90, y: 50 }, targetPosition: { x: 80, y: 40 } });
return await page.evaluate(() => seen);

//# a drag made by hand
await page.hover("#card");
await page.mouse.down();
await page.mouse.move(340, 250, { steps: 4 });
await page.mouse.up();
return await page.textContent("#bin");

//# the mouse
await page.evaluate(() => record("click", "dblclick", "mousedown"));
await page.mouse.click(30, 40);
await page.mouse.dblclick(31, 41);
await page.mouse.move(310, 230);
await page.mouse.down({ button: "right" });
await page.mouse.up({ button: "right" });
return await page.evaluate(() => seen);

//# a move in steps
await page.mouse.move(500, 400);
await page.evaluate(() => record("mousemove"));
await page.mouse.move(600, 440, { steps: 4 });
return await page.evaluate(() => seen);

//# the wheel
// The browser drops a wheel event that comes before the page is first drawn.
await page.screenshot();
await page.mouse.move(500, 400);
await page.mouse.wheel(0, 300);
await page.waitForFunction(() => scrollY === 300);
return await page.evaluate(() => scrollY);

//# dispatchEvent
await page.evaluate(() => {
  for (const type of ["click", "keydown", "made-up"]) addEventListener(type, (e) => seen.push([e.constructor.name, e.target.id, e.isTrusted, e.key, e.cancelable]));
});
await page.dispatchEvent("#covered", "click");
await page.locator("#pad").dispatchEvent("keydown", { key: "q" });
await page.locator("#menu a").dispatchEvent("made-up");
return await page.evaluate(() => seen);

//# dispatchEvent with a handle
const dataTransfer = await page.evaluateHandle(() => new DataTransfer());
await page.dispatchEvent("#card", "dragstart", { dataTransfer });
await page.dispatchEvent("#bin", "drop", { dataTransfer });
return await page.textContent("#bin");

//# screenshots have the right size
const size = (png) => [png.subarray(1, 4).toString(), png.readUInt32BE(16), png.readUInt32BE(20)];
return [size(await page.screenshot()), size(await page.locator("#pad").screenshot()), size(await page.screenshot({ clip: { x: 5, y: 5, width: 30, height: 20 } })), size(await page.screenshot({ fullPage: true }))];

//# a screenshot as JPEG and as a file
const jpeg = await page.screenshot({ type: "jpeg", quality: 40 });
const named = await page.locator("#pad").screenshot({ path: "shots/pad.jpg" });
await page.setContent("<input type=file>");
await page.setInputFiles("input", "shots/pad.jpg");
return [jpeg[0], jpeg[1], named[0], (await page.$eval("input", (input) => input.files[0].size)) === named.length];

//# what a screenshot shows
const corner = async (options) => page.evaluate(async (data) => {
  const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${data}`)).blob());
  const canvas = new OffscreenCanvas(200, 200).getContext("2d");
  canvas.drawImage(image, 0, 0);
  return [[...canvas.getImageData(115, 75, 1, 1).data], [...canvas.getImageData(2, 2, 1, 1).data]];
}, (await page.screenshot(options)).toString("base64"));
return [await corner({ mask: [page.locator("#pad")] }), await corner({ style: "#pad { background: blue !important }", animations: "disabled" }), await corner({ omitBackground: true }), await corner({ caret: "hide", scale: "css" })];
