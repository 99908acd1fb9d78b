// Package redact is the one gate that secrets meet on their way out.
//
// A secret is known by its place (a header, a key, a field's type), by its form (a JWT), or by its
// value, once it was seen in such a place. It is replaced by Marker and every other byte stays, so
// names and shapes survive, JSON still parses, and redacting twice changes nothing more.
//
// Every method also learns from what it redacts. To clean several texts that may share a secret,
// pass the ones that name it first.
package redact

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Marker stands where a secret was.
const Marker = "«redacted»"

// Redactor holds what one session has learned. It is safe for concurrent use.
type Redactor struct {
	mu    sync.RWMutex
	known known
	// lessons counts the changes to known.
	lessons atomic.Uint64
}

// New returns a redactor that has learned nothing.
func New() *Redactor { return &Redactor{} }

// Learn has value removed wherever it turns up, unless it is so short or plain that removing it
// would damage ordinary text.
func (r *Redactor) Learn(value string) {
	if learnable(value) {
		r.remember(&r.known.seen, value)
	}
}

// LearnPassword is Learn for what was typed into, or read from, a password, one-time code, card or token field.
// It takes shorter and plainer values, and a flood of tokens cannot push them out.
func (r *Redactor) LearnPassword(value string) {
	if learnablePassword(value) {
		r.remember(&r.known.typed, value)
	}
}

// Allow says that sitehand made a value itself, such as a label, an id or a path. No place makes it a secret.
func (r *Redactor) Allow(value string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lessons.Add(1)
	if r.known.allowed == nil || len(r.known.allowed) >= generationValues {
		r.known.allowed = map[string]bool{}
	}
	r.known.allowed[value] = true
	for word := range learnableWords(value) {
		r.known.allowed[word] = true
	}
}

// MayHoldSecret reports whether learning more values could change what Text makes of text.
func (r *Redactor) MayHoldSecret(text string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for word := range learnableWords(text) {
		if !r.known.allowed[word] {
			return true
		}
	}
	return false
}

func learnableWords(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return c <= ' ' || strings.ContainsRune(`"'/\:;,=?&#()[]{}<>`, c) }) {
			if learnable(word) && !yield(word) {
				return
			}
		}
	}
}

// Text redacts any text: prose, logs, URLs, JSON, markup, scripts, forms and streams, whole or cut,
// and whichever of these is escaped inside another. It returns text itself when nothing is secret.
func (r *Redactor) Text(text string) string { return r.redact(text, false) }

// Ahead does the work of Text now, for a result that is wanted later. The function that it returns
// does that work again if anything has been learned since.
func (r *Redactor) Ahead(text string) func() string {
	lessons := r.lessons.Load()
	clean := r.Text(text)
	return func() string {
		if r.lessons.Load() != lessons {
			return r.Text(text)
		}
		return clean
	}
}

// URL redacts a URL's password, a token in its path, and the secret parameters of its query and fragment.
func (r *Redactor) URL(url string) string { return r.Text(url) }

// JSON is Text for bytes. A document that parsed before still parses.
func (r *Redactor) JSON(data []byte) []byte {
	text := string(data)
	if clean := r.Text(text); clean != text {
		return []byte(clean)
	}
	return data
}

// Body redacts a request or response body. The type is only a hint: a wrong one skips nothing.
func (r *Redactor) Body(mime, text string) string {
	return r.redact(text, hasPrefixFold(mime, "application/x-www-form-urlencoded"))
}

// Named redacts a value that is stored under a name, such as a storage entry or a parameter.
func (r *Redactor) Named(name, value string) string { return r.placed(classify(name), value) }

func (r *Redactor) placed(place secrecy, value string) string {
	if start, secret := secretPart(place, value); secret {
		r.Learn(value[start:])
		r.Text(value) // It may be a document with secrets of its own to learn.
		return value[:start] + Marker
	}
	return r.Text(value)
}

func (r *Redactor) redact(text string, form bool) string {
	if len(text) < shortestSecret {
		return text
	}
	found := r.find(text, form)
	if len(found.spans) == 0 {
		return text
	}
	learned := false
	for _, value := range found.values {
		learned = r.remember(&r.known.seen, value) || learned
	}
	if learned { // The text may repeat a value where no place gives it away.
		found = r.find(text, form)
	}
	return replace(text, found.spans)
}

func (r *Redactor) find(text string, form bool) findings {
	r.mu.RLock()
	defer r.mu.RUnlock()
	s := scanner{known: &r.known, text: text, form: form}
	s.scan()
	s.typedFields()
	return s.findings
}

// remember reports whether the value is new.
func (r *Redactor) remember(set *recentValues, value string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !set.young.has(value) {
		r.lessons.Add(1)
	}
	return set.add(value)
}

// replace puts one marker over each run of overlapping spans.
func replace(text string, spans []span) string {
	slices.SortFunc(spans, func(a, b span) int {
		return cmp.Or(a.start-b.start, b.end-a.end, b.quote.end-a.quote.end)
	})
	var out strings.Builder
	out.Grow(len(text) + len(Marker))
	done := 0
	for i, s := range spans {
		if i == 0 || s.start > done {
			quote := text[s.quote.start:s.quote.end]
			out.WriteString(text[done:s.start])
			out.WriteString(quote)
			out.WriteString(Marker)
			out.WriteString(quote)
		}
		done = max(done, s.end)
	}
	out.WriteString(text[done:])
	return out.String()
}
