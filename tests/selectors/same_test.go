package selectors

import (
	"slices"
	"testing"

	"github.com/sitehand/sitehand/internal/sitetest"
)

type control struct {
	Interactive bool `json:"interactive"`
	Rect        struct {
		X int `json:"x"`
		Y int `json:"y"`
	} `json:"rect"`
	Sel struct {
		Best    string `json:"best"`
		Fragile bool   `json:"fragile"`
	} `json:"sel"`
}

func TestSnapshotAndPickGiveTheBundlesSelectors(t *testing.T) {
	t.Parallel()
	c, s := sitetest.Start(t), newSite(t, shop(1))
	pageID, dir := s.capture(c)
	p := c.Tab(pageID, s.url)
	var dom struct {
		Nodes []control `json:"nodes"`
	}
	decode(t, readFile(t, dir, "dom.json"), &dom)
	controls := slices.DeleteFunc(dom.Nodes, func(node control) bool { return !node.Interactive })

	var listed struct {
		Snapshot struct {
			Items []struct {
				Selector string `json:"selector"`
			} `json:"items"`
		} `json:"snapshot"`
	}
	p.Do("site_snapshot", nil).Decode(&listed)
	var got, want []string
	for _, item := range listed.Snapshot.Items {
		got = append(got, item.Selector)
	}
	for _, node := range controls {
		want = append(want, node.Sel.Best)
	}
	if len(want) != 16 || !slices.Equal(got, want) {
		t.Errorf("site_snapshot gives\n%q, and the bundle\n%q", got, want)
	}

	// A selector that counts places is the likeliest to be upset by the picker's own element.
	star := controls[slices.IndexFunc(controls, func(node control) bool { return node.Sel.Fragile })]
	waitFor := func(what, condition string) {
		sitetest.Eventually(t, what, func() bool {
			return p.Do("site_inject", sitetest.Args{"world": "isolated", "js": "return " + condition}).Fields["value"] == true
		})
	}
	waiting := c.Send("site_pick", p.With(nil))
	waitFor("the picker is armed", `document.querySelector("sitehand-overlay") !== null`)
	p.Do("site_cursor", sitetest.Args{"x": star.Rect.X + 3, "y": star.Rect.Y + 3, "click": true})
	waitFor("the note box opens", `document.activeElement.localName === "sitehand-overlay"`)
	p.Do("browser_press", sitetest.Args{"key": "Enter"})
	sitetest.Has(t, waiting.Wait().Text+"\n", "selector: "+star.Sel.Best+"\n")
}
