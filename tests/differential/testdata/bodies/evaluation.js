//# a function's result /plain.html
return await page.evaluate(() => document.title);

//# an expression
return [await page.evaluate("1 + 2"), await page.evaluate("var a = 4; a * 2;"), await page.evaluate("document.title")];

//# a string that holds a function is not called
return typeof (await page.evaluate("() => 1"));

//# arguments
return await page.evaluate(({ a, list }) => list.map((n) => n * a), { a: 3, list: [1, 2] });

//# a promise is awaited
return [await page.evaluate(async () => 7), await page.evaluate("new Promise((done) => setTimeout(done, 5, 8))")];

//# undefined and null
const value = await page.evaluate(() => ({ a: undefined, b: null, c: [undefined] }));
return [Object.keys(value), value.a === undefined, value.c[0] === undefined, await page.evaluate((x) => typeof x), await page.evaluate((x) => x, null)];

//# numbers that JSON lacks
const back = await page.evaluate((list) => list, [NaN, Infinity, -Infinity, -0, 1e21]);
return [back.map(String), Object.is(back[3], -0)];

//# dates
const date = await page.evaluate((day) => new Date(day.getTime() + 1000), new Date("2020-05-06T07:08:09Z"));
return [date instanceof Date, date.toISOString()];

//# BigInt
const big = await page.evaluate((n) => n * 2n, 2n ** 70n);
return [typeof big, String(big)];

//# patterns and URLs
const [pattern, url] = await page.evaluate(([p, u]) => [new RegExp(`${p.source}b`, p.flags), new URL("x", u)], [/a/gi, new URL("http://a.test/b/")]);
return [pattern instanceof RegExp, String(pattern), url instanceof URL, url.href];

//# cycles and shared objects
const ring = { name: "ring", twice: [] };
ring.self = ring;
ring.again = ring.twice;
const back = await page.evaluate((r) => ({ r, same: r.self === r && r.again === r.twice }), ring);
return [back.same, back.r.self === back.r, back.r.again === back.r.twice];

//# typed arrays
const bytes = await page.evaluate((given) => given.map((n) => n + 1), new Uint8Array([1, 2, 254]));
return [bytes instanceof Uint8Array, [...bytes]];

//# an error as a value
const error = await page.evaluate(() => new RangeError("too far"));
return [error instanceof Error, error.name, error.message];

//# values that cannot be copied
return await page.evaluate(() => ({ map: new Map([[1, 2]]), set: new Set([1]), node: document.body, win: window, doc: document, fn() {}, sym: Symbol("s") }));

//# a DOMRect
return await page.evaluate(() => new DOMRect(1, 2, 3, 4));

//# data that looks like the wire format
return await page.evaluate((x) => x, [{ $: "undefined" }, { $: { $: "date", value: 1 } }, { value: 1, plain: true }, undefined]);

//# awkward text
return await page.evaluate((text) => [text, text.length], "\"'`${x}\\\n\u2028</script>😀\0");

//# a thrown error
const said = (script) => page.evaluate(script).catch((error) => error.message.split("\n")[0]);
return [await said(() => { throw new TypeError("bad tea"); }), await said(() => missingName), await said(() => Promise.reject("plain words"))];

//# a syntax error
return await page.evaluate("1 +* 2").catch((error) => error.message.includes("SyntaxError"));

//# several arguments are refused
return await failure(page.evaluate((a, b) => a + b, 1, 2));

//# the script's variables stay behind
const local = 1;
return await page.evaluate(() => typeof local);

//# globals last between calls
await page.evaluate(() => { window.counter = 1; });
await page.evaluate("var declared = 5");
return await page.evaluate(() => [++window.counter, window.declared]);

//# a page that has replaced built-ins
await page.evaluate(() => { JSON.stringify = () => "no"; JSON.parse = () => "no"; Array.prototype.toJSON = () => "no"; });
return await page.evaluate((x) => ({ list: [x.n, 2] }), { n: 1 });

//# a comment at the end
return await page.evaluate("6 * 7 // the answer");

//# navigation ends an evaluation
return await failure(page.evaluate(() => { location.href = "/shop.html"; return new Promise(() => {}); }));

//# a strict content security policy /strict.html
await page.waitForFunction(() => document.title.length > 0);
return [await page.evaluate("document.title"), await page.locator("h1").evaluate((h1) => h1.textContent)];

//# $eval takes the first match /shop.html
return [await page.$eval(".tea h3", (h3, end) => h3.textContent + end, "!"), await failure(page.$eval("#none", () => 1))];

//# $$eval
return [await page.$$eval(".tea", (teas, key) => teas.map((tea) => tea.dataset[key]), "testid"), await page.$$eval("#none", (all) => all.length)];

//# locator.evaluate
return [await page.locator("h1").evaluate((h1, n) => h1.tagName + n, 1), await failure(page.locator("h3").evaluate(() => 1))];

//# locator.evaluateAll
return await page.getByRole("listitem").evaluateAll((items) => [Array.isArray(items), items.map((item) => item.dataset.stock)]);

//# locator.evaluate sees the page's own properties
await page.evaluate(() => { document.querySelector("h1").model = { id: 4 }; });
return await page.locator("h1").evaluate((h1) => h1.model);
