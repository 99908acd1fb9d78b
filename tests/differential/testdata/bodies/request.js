//# get /plain.html
const response = await page.request.get(`${origin}/api/items`);
return [response.ok(), response.status(), response.statusText(), response.url(), response.headers()["x-total"], await response.json(), response.headersArray().some(({ name }) => name === "X-Total")];

//# params and headers
return await (await page.request.get(`${origin}/api/echo`, { params: { q: "a b", n: 2 }, headers: { "X-Client": "api" } })).json();

//# bodies
const echo = async (method, options) => (await page.request[method](`${origin}/api/echo`, options)).json();
return [await echo("post", { data: { a: [1] } }), await echo("put", { data: "words" }), await echo("patch", { form: { a: "1 2", b: true } }), await echo("delete"), await echo("post", { data: Buffer.from("bytes"), headers: { "content-type": "text/x-mine" } })];

//# multipart
const file = { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("inside") };
return await (await page.request.post(`${origin}/api/upload`, { multipart: { note: "hello", file } })).json();

//# statuses
const missing = `${origin}/status/404`;
return [(await page.request.head(missing)).status(), await failure(page.request.get(missing, { failOnStatusCode: true })), await failure(page.request.get(`${origin}/drop`)), await failure(page.request.get(`${origin}/hang`, { timeout: 100 }))];

//# redirects
const url = `${origin}/redirect?to=/api/items`;
return [(await page.request.fetch(url)).url(), (await page.context().request.fetch(url, { method: "GET", maxRedirects: 0 })).status()];

//# cookies go both ways
// Writing a cookie does not wait for the browser's jar, but reading does.
await page.evaluate(() => { document.cookie = "flavour=mint"; return document.cookie; });
const sent = await (await page.request.get(`${origin}/api/flavour?next=lime`)).text();
return [sent, await page.evaluate(() => document.cookie.includes("flavour=lime"))];

//# another origin needs no CORS
return (await page.request.get(`${origin.replace("127.0.0.1", "localhost")}/api/items`)).status();
