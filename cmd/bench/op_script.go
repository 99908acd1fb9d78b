package main

// runCode runs $1 as the body of an async function that is given a Playwright page.
var runCode = verb{
	sitehand:   tool("browser_run_code", args{"pageId": "$page", "code": "$1"}),
	playwright: tool("browser_run_code_unsafe", args{"code": "async (page) => { $1 }"}),
}

const fiftySteps = `
for (let i = 0; i < 10; i++) {
  await page.getByLabel("Name").fill("Visitor " + i);
  await page.getByRole("checkbox", { name: "Send me news" }).setChecked(i % 2 === 1);
  await page.getByRole("button", { name: "Add a seat" }).click();
  await page.locator("#seats").textContent();
  await page.getByText("Terms").isVisible();
}`

func init() {
	register(func(r *rig) []operation {
		return []operation{{
			name: "50-step locator script", unit: milliseconds, contenders: []*contender{sitehand, playwright},
			target: beatsPeers(3), rounds: 5, page: r.site.form.url,
			sample: func(t *trial) float64 {
				_, elapsed := t.time(runCode, fiftySteps)
				t.expectPage(`document.getElementById("seats").value`, 10*(t.round+1))
				t.expectPage(`[document.getElementById("your-name").value, document.querySelector("input:checked").type]`, "Visitor 9,checkbox")
				return elapsed
			},
		}}
	})
}
