package locate

import (
	"testing"

	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/internal/browsertest"
)

// If the two ways to count disagreed, each new document would be searched in the slowest way.
func TestTheDebuggerCountsNodesAsThePageScriptsDo(t *testing.T) {
	p := pagetest.Open(t, browsertest.Serve(t, map[string]string{
		"/": `<!doctype html><!-- outside --><title>Title</title><style>p::before { content: "a" }</style><p><!---->Text<input><video controls></video>
			<select><option>One</select><details><summary>More</summary>Text</details><template><b>Inert</b></template>
			<svg><g id=g><text>Drawn</text></g><use href=#g /></svg><img src=/a.svg><object data=/a.svg></object>
			<div><template shadowrootmode=open>Text<!-- note --><p><template shadowrootmode=closed><slot></slot></template></p></template>Light</div>
			<iframe></iframe><iframe sandbox srcdoc=Locked></iframe><script>document.body.append("", "Two", "in a row")</script>`,
		"/a.svg": `<svg xmlns="http://www.w3.org/2000/svg"><text><![CDATA[Data]]></text></svg>`,
	}))
	if _, err := Prepare(t.Context(), p.Main()); err != nil {
		t.Fatal(err)
	}
	search := StartRootSearch(p.Frames()[:1])[0]
	if missing, err := search.missingNodes(t.Context(), search.counted, false); missing != 0 || err != nil {
		t.Errorf("the counts differ by %d: %v", missing, err)
	}
}
