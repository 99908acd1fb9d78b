package plugins

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/cmd/demoshop/shop"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func (u user) runCode(pageID, code string) string {
	u.t.Helper()
	return u.Call("browser_run_code", args{"pageId": pageID, "code": code}).String("output")
}

func TestShopExample(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("plugin", "add", example(t, "shop"))
	id := u.Open(browsertest.ServeHandler(t, shop.New()) + "/login")
	expect(t, u.Call("shop_search", args{"query": "plant"}).Text, "Snake plant: $24.00, 8 in stock\nCoin plant: $16.00, 3 in stock")
	sitetest.Has(t, u.Fail("shop_add_to_cart", args{"name": "fern"}, fault.Denied).Text, "Sign in first.")

	u.runCode(id, `await page.fill("#username", "`+shop.Username+`"); await page.fill("#password", "`+shop.Password+`");
		await page.getByTestId("sign-in").click(); await page.getByTestId("account").waitFor()`)
	expect(t, u.Call("shop_add_to_cart", args{"name": "fern", "quantity": 2}).Text, "Added 2 x Boston fern. The cart has 2, for $36.00.")
	u.Fail("shop_add_to_cart", args{"name": "plant"}, fault.Ambiguous)
	expect(t, u.runCode(id, `return (await (await fetch("/api/cart")).json()).count`), "2")
}

func TestModuleExamples(t *testing.T) {
	t.Parallel()
	u := newUserAlone(t)
	for _, name := range []string{"team-attribute", "page-object", "userscript"} {
		generate(t, example(t, name))
		u.run("plugin", "add", example(t, name))
	}

	u.Open(serve(t, "team.test", files{"/": `<button id="a" data-ui='say "hi"\'>Alone</button>
		<p data-ui="row" data-key="1"><button id="b" data-ui="edit">First</button></p>
		<p data-ui="row" data-key="2"><button id="c" data-ui="edit">Second</button></p>
		<i id="d" data-ui="twin">Twin</i><i data-ui="twin"></i>`}))
	u.capture().expectBest(map[string]string{
		"Alone": `[data-ui="say \"hi\"\\"]`, "Second": `[data-ui="row"][data-key="2"] [data-ui="edit"]`, "Twin": "#d",
	})

	id := u.Open(browsertest.ServeHandler(t, shop.New()))
	u.Call("site_network", args{"action": "start"})
	u.runCode(id, `await (await fetch("/api/products?q=fern")).text()`)
	b := u.capture()
	expect(t, b.pluginGaps(), "")

	pageObject := strings.TrimPrefix(b.file("page-object.js"), "export ")
	expect(t, u.runCode(id, pageObject+`
		const shop = new PageObject(page);
		await shop.goto();
		await shop.searchPlantsSearchbox.fill("fern", {timeout: 60000});
		await shop.searchPlantsSearchbox.fill("");
		for (const [name, locator] of Object.entries(shop)) if (name !== "page") await locator.waitFor({state: "attached"});
		return Object.keys(shop).length > 8`), "true")

	starter := u.WriteFile("starter.user.js", b.file("starter.user.js")+"\nwindow.found = api.GetApiProducts();")
	u.Call("site_inject", args{"file": filepath.Base(starter)})
	expect(t, u.runCode(id, `return page.evaluate(async () => document.querySelector("#search").style.outlineColor + " " + (await found).status)`), "hotpink 200")
}
