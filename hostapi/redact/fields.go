package redact

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const mostFields = 16 * 3 // of three spellings each

// field is one way in which a password is sent: lead has the name of its field.
type field struct{ lead, value string }

// LearnField is LearnPassword for a field of this name. A value that is too plain to be removed
// everywhere is still removed where a form or JSON sends it under that name.
func (r *Redactor) LearnField(name, value string) {
	r.LearnPassword(value)
	if name == "" || value == "" || len(name) > longestName || len(value) > judgedBytes || learnablePassword(value) || SecretName(name) {
		return
	}
	quoted := strconv.Quote(value)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, f := range []field{
		{url.QueryEscape(name) + "=", url.QueryEscape(value)}, {name + `":"`, quoted[1 : len(quoted)-1]}, {name + "\"\r\n\r\n", value},
	} {
		if !slices.Contains(r.known.fields, f) {
			r.lessons.Add(1)
			r.known.fields = append(r.known.fields[max(0, len(r.known.fields)-mostFields):], f)
		}
	}
}

func (s *scanner) typedFields() {
	for _, f := range s.known.fields {
		for i := s.indexFrom(0, f.lead+f.value); i < len(s.text); i = s.indexFrom(i+1, f.lead+f.value) {
			value := extent{i + len(f.lead), i + len(f.lead) + len(f.value)}
			if !isWord(s.at(i-1)) && !isWord(s.at(value.end)) && !strings.HasPrefix(s.text[value.start:], Marker) {
				s.hide(value)
			}
		}
	}
}
