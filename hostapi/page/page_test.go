package page_test

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
)

func TestMain(m *testing.M) { pagetest.Main(m) }

func TestFramesAreFollowedAcrossProcesses(t *testing.T) {
	origin := browsertest.Serve(t, map[string]string{
		"/":      `<title>top</title><iframe src="http://a.test:{{port}}/outer"></iframe>`,
		"/outer": `<title>outer</title><iframe src="http://b.test:{{port}}/inner"></iframe><iframe sandbox src="/inner"></iframe>`,
		"/inner": `<title>inner</title>`,
	})
	p := pagetest.Open(t, origin)
	var titles []string
	for _, frame := range p.Frames() {
		var facts page.Facts
		if err := frame.Call(t.Context(), "readDocumentFacts", &facts); err != nil {
			t.Fatal(err)
		}
		if _, err := frame.Context(t.Context(), page.MainWorld); err != nil {
			t.Errorf("%s has no main world: %v", frame.URL(), err)
		}
		titles = append(titles, facts.Title)
	}
	if got := strings.Join(titles, " "); got != "top outer inner inner" {
		t.Errorf("titles are %q", got)
	}
	if p.Frames()[1].Session() == p.Session() {
		t.Error("the cross-site frame shares the page's process, so site isolation is off")
	}
}

func TestAFrameThatIsAskedWhileItChangesProcessStaysReadable(t *testing.T) {
	// The parent is kept busy, so that it answers for the frame only when another process has taken that over.
	origin := browsertest.Serve(t, map[string]string{
		"/": `<iframe src="http://a.test:{{port}}/inner"></iframe>
			<script>for (const end = performance.now() + 150; performance.now() < end; );</script>`,
		"/inner": `<title>inner</title>`,
	})
	p := pagetest.Open(t, origin)
	defer p.Listen(func(event page.Event) {
		if attached, ok := event.(page.FrameAttached); ok {
			go attached.Frame.Call(t.Context(), "readDocumentFacts", nil) //nolint:errcheck // its document may go
		}
	})()
	for range 8 {
		if err := p.Reload(t.Context(), false, page.Load); err != nil {
			t.Fatal(err)
		}
		var facts page.Facts
		if err := p.Frames()[1].Call(t.Context(), "readDocumentFacts", &facts); err != nil || facts.Title != "inner" {
			t.Fatalf("the title is %q: %v", facts.Title, err)
		}
	}
}

func TestRefsDieWithTheirDocumentAndAreNotReused(t *testing.T) {
	origin := browsertest.Serve(t, map[string]string{"/": `<iframe></iframe>`})
	p := pagetest.Open(t, origin)
	owner := func() page.Element {
		element, err := p.Frames()[1].Owner(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return element
	}
	first := owner()
	if err := p.Reload(t.Context(), false, page.Load); err != nil {
		t.Fatal(err)
	}
	if second := owner(); second.Ref <= first.Ref {
		t.Errorf("%s came after %s", second, first)
	}
	if _, err := p.Element(first.String()); !fault.Is(err, fault.StaleRef) {
		t.Errorf("the old ref gave %v", err)
	}
	if _, err := p.Element("e999"); !fault.Is(err, fault.ElementNotFound) {
		t.Errorf("an unknown ref gave %v", err)
	}
}
