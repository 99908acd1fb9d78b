package capture

import (
	"strings"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// learnSecrets shows the redactor everything in the document. A secret may come before the place
// that gives it away, in another frame too, so nothing is recorded until all documents have been shown.
func (d *document) learnSecrets(redactor *redact.Redactor) {
	places := d.newPlaces()
	for c := range d.each {
		if c.kind != record.Element {
			continue
		}
		place, live := places.of(c)
		if live != "" {
			redactor.Value(place, live)
		}
		for i := 0; i < len(c.attrs); i += 2 {
			if places.isNew(c.attrs[i], c.attrs[i+1]) {
				redactor.Attribute(place, d.Strings[c.attrs[i]], d.Strings[c.attrs[i+1]])
			}
		}
	}
	redactor.URL(d.URL)
	for _, variable := range d.Variables {
		redactor.Text(variable[1])
	}
	previous := ""
	for c := range d.each {
		if c.kind != record.Text && c.kind != record.Comment {
			continue
		}
		text := d.Strings[c.text]
		if int(c.text) >= d.SentStrings && places.isNew(0, c.text) { // those sent ahead were shown as they came
			redactor.Text(text)
		}
		if c.kind == record.Text && strings.TrimSpace(text) != "" {
			redactor.LearnLabelled(previous, text)
			previous = text
		}
	}
}

// places tells the redactor what kind of element it is looking at.
type places struct {
	*document
	fields []field // of the elements still to come
	// lastName is one more than the attribute name under which a string was last seen.
	lastName []int32
}

func (d *document) newPlaces() *places {
	return &places{document: d, fields: d.Fields, lastName: make([]int32, len(d.Strings))}
}

// of must be called for each element in turn. It also returns what a field holds now.
func (p *places) of(c *cell) (place redact.Element, live string) {
	place.Tag = p.Strings[c.tag]
	for i := 0; i < len(c.attrs); i += 2 {
		switch value := p.Strings[c.attrs[i+1]]; p.Strings[c.attrs[i]] {
		case "type":
			place.Type = value
		case "name", "property", "http-equiv":
			place.Name = value
		case "id":
			place.ID = value
		case "autocomplete":
			place.Autocomplete = value
		}
	}
	if len(p.fields) > 0 && p.fields[0].Element == c.element {
		if p.fields[0].Secret { // by its label, say, or because it was a password field a moment ago
			place.Type = "password"
		}
		live, p.fields = p.fields[0].Value, p.fields[1:]
	}
	return place, live
}

// isNew reports whether the redactor might judge this value otherwise than when it last saw it.
func (p *places) isNew(name, value int32) bool {
	if p.lastName[value] == name+1 {
		return p.Strings[name] == "value" || p.Strings[name] == "content" // these depend on their element
	}
	p.lastName[value] = name + 1
	return true
}
