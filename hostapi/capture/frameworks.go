package capture

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/jsonx"
)

const frameworksTimeout = 2 * time.Second

// ownNames lists what scripts have added to the window and to the elements on which apps are mounted.
// An isolated world sees none of that, so it runs in the page's own. It calls no getter.
const ownNames = `[window, document, ...document.querySelectorAll("body, body > *, body > * > *")]
	.slice(0, 200).flatMap(Object.keys).join(" ")`

// frameworks guesses what the page is built with. A page that will not say is judged by its markup alone.
func (r *Reading) frameworks(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, frameworksTimeout)
	defer cancel()
	var names string
	reply, err := cdp.Do(ctx, r.source.Page.Session(), runtime.Evaluate, runtime.EvaluateParams{Expression: ownNames, Silent: new(true)})
	if err != nil || reply.Result == nil || jsonx.Unmarshal(reply.Result.Value, &names) != nil {
		names = ""
	}
	return frameworksOf(slices.Concat(strings.Fields(names), r.documents[0].markupNames()))
}

// markupNames returns the document's attribute names, and its ids after a "#".
func (d *document) markupNames() []string {
	var names []string
	seen := make([]bool, len(d.Strings))
	for c := range d.each {
		for i := 0; i < len(c.attrs); i += 2 {
			if name := c.attrs[i]; d.Strings[name] == "id" {
				names = append(names, "#"+d.Strings[c.attrs[i+1]])
			} else if !seen[name] {
				seen[name], names = true, append(names, d.Strings[name])
			}
		}
	}
	return names
}

func frameworksOf(names []string) []string {
	var found []string
	for _, framework := range []struct{ name, prefixes string }{
		{"next", "#__next __NEXT_DATA__ #__NEXT_DATA__ __next_f"},
		{"nuxt", "#__nuxt __NUXT__"},
		{"remix", "__remixContext __reactRouterContext"},
		{"sveltekit", "__sveltekit data-sveltekit-"},
		{"angular", "ng-version ng-app _nghost-"},
		{"vue", "__vue __VUE__ data-v-"},
		{"react-ish", "__reactContainer __reactFiber _reactRootContainer data-reactroot data-reactid"},
	} {
		for prefix := range strings.FieldsSeq(framework.prefixes) {
			if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, prefix) }) {
				found = append(found, framework.name)
				break
			}
		}
	}
	return found
}
