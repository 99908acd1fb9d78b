package see

import (
	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/redact"
)

// learnFields teaches the redactor every field of the page, since the part that is read may repeat one outside it.
func learnFields(r *redact.Redactor, reach locate.Reach) {
	for _, census := range reach.Censuses {
		for _, field := range census.Fields {
			masked(r, field)
		}
	}
}

// masked is what may be shown of a field's value. A secret one is learned.
func masked(r *redact.Redactor, field locate.Field) string {
	switch {
	case field.Secret:
		r.LearnField(field.Name, field.Value)
		return redact.Marker
	case field.Hidden:
		return r.Named(field.Name, field.Value)
	}
	return r.Value(redact.Element{Tag: "input", Name: field.Name}, field.Value)
}

// redacted masks the fields first, so that their values are known wherever else the page shows them.
func (w *walk) redacted(r *redact.Redactor) outline {
	learnFields(r, w.reach)
	for i, field := range w.fields {
		w.lines[i].text = masked(r, field)
	}
	for i := range w.lines {
		l := &w.lines[i]
		if l.text != "" {
			l.text = r.Text(l.text)
		}
		if l.name != "" {
			l.name = Shorten(r.Text(l.name), maxNameChars)
		}
		if l.has("hint=") {
			l.states = r.Text(l.states)
		}
		if l.url != "" {
			l.url = Shorten(r.URL(l.url), maxURLChars)
		}
	}
	return w.lines
}
