// Runs bodies in the real Playwright. Each line of stdin is {url, code, tab}, and each line of stdout {output} or {error}.
// Bodies that name the same tab share one. A body that names none has its own.
// Usage: node oracle.js BROWSER

import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

const AsyncFunction = Object.getPrototypeOf(async () => {}).constructor;
const browser = await chromium.launch({ executablePath: process.argv[2] });
const context = await browser.newContext();
const tabs = new Map();

for await (const line of createInterface({ input: process.stdin })) {
  const { url, code, tab } = JSON.parse(line);
  const page = tabs.get(tab) ?? (await context.newPage());
  if (tab) tabs.set(tab, page);
  try {
    await page.goto(url);
    const overdue = setTimeout(120_000, undefined, { ref: false }).then(() => Promise.reject("it never ended"));
    console.log(JSON.stringify({ output: await Promise.race([new AsyncFunction("page", code)(page), overdue]) }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
  // Not awaited: a page that is closed as it navigates may never say so.
  if (!tab) page.close().catch(() => {});
}
await browser.close();
