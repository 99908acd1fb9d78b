package page

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/jsonx"
)

// Facts describe the main document.
type Facts struct {
	Title string `json:"title"`
	// Status is the document's HTTP status, or 0.
	Status int `json:"status"`
}

// loadedBinding is the function through which facts.js reports, in the isolated world alone.
const loadedBinding = "sitehandLoaded"

func (p *Page) followFacts(session *cdp.Session) {
	cdp.On(session, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		var facts Facts
		if e.Name == loadedBinding && jsonx.Unmarshal([]byte(e.Payload), &facts) == nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.main.load.facts, p.title = &facts, facts.Title
		}
	})
	cdp.Start(session, runtime.AddBinding, runtime.AddBindingParams{Name: loadedBinding, ExecutionContextName: Isolated})
}

// Facts asks the page. One that cannot answer, as behind a dialog, gives its last known title.
func (p *Page) Facts(ctx context.Context) Facts {
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	var facts Facts
	err := p.main.Call(ctx, "readDocumentFacts", &facts)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err != nil {
		return Facts{Title: p.title}
	}
	p.title = facts.Title
	return facts
}

// Facts are those of a document that has loaded since the mark, as it told them then. Any other is asked.
func (m Mark) Facts(ctx context.Context) Facts {
	if told := m.frame.loadState().facts; told != nil && m.Replaced() {
		return *told
	}
	return m.frame.page.Facts(ctx)
}

// LoadNotes tell a model what is unusual about the main document that has just arrived.
func (p *Page) LoadNotes(facts Facts) (notes []string) {
	if facts.Status >= 400 {
		notes = append(notes, fmt.Sprintf("The server answered with HTTP status %d.", facts.Status))
	}
	if !p.main.Reached(Load) && p.Dialog() == nil {
		notes = append(notes, "Some of the page is still loading.")
	}
	return notes
}
