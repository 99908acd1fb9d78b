package apimodel

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// filler writes the values of one call as JavaScript that reads their secrets from the page.
// The zero filler leaves the markers.
type filler struct {
	tracer *Tracer
	origin string
	raws   map[slot][]string // what the redacted slots held, in their order
}

func (t *Tracer) fillerFor(s *sample) filler {
	if t == nil {
		return filler{}
	}
	f := filler{t, s.origin, map[slot][]string{}}
	held := map[slot][]string{} // by place alone
	for _, raw := range withWholes(&t.raw[s.index]) {
		place := slot{in: raw.in, name: raw.name}
		held[place] = append(held[place], raw.value)
	}
	for _, clean := range withWholes(s.Entry) {
		place := slot{in: clean.in, name: clean.name}
		if values := held[place]; len(values) > 0 {
			f.raws[clean], held[place] = append(f.raws[clean], values[0]), values[1:]
		}
	}
	return f
}

// wholeBody is the place of a body that is neither a form nor JSON.
const wholeBody = "text"

func withWholes(e *netlog.Entry) []slot {
	target, _ := parseURL(e.URL)
	return append(slotsOf(e), slot{in: netlog.InPath, value: target.Opaque}, slot{in: wholeBody, value: e.Request.Body},
		slot{netlog.InHeader, socketProtocols, e.Request.Header(socketProtocols)})
}

// value returns the expression for a slot, which is a plain string unless one of its secrets was traced.
func (f filler) value(s slot) (code string, filled bool) {
	texts := strings.Split(s.value, redact.Marker)
	if f.tracer == nil || len(texts) == 1 {
		return quote(s.value), false
	}
	secrets := make([]string, len(texts)-1)
	if raws := f.raws[s]; len(raws) > 0 {
		findBetween(texts, raws[0], secrets)
		f.raws[s] = raws[1:]
	}
	var pieces []string
	text := texts[0]
	for i, secret := range secrets {
		if read := cmp.Or(f.read(secret), f.readByName(s)); read == "" {
			text += redact.Marker + texts[i+1]
		} else {
			pieces, text, filled = append(pieces, quote(text), read), texts[i+1], true
		}
	}
	return joinCode(append(pieces, quote(text))), filled
}

func joinCode(pieces []string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return piece == `""` }), " + ")
}

// findBetween puts into secrets what raw has between the texts that redaction left.
func findBetween(texts []string, raw string, secrets []string) {
	raw, starts := strings.CutPrefix(raw, texts[0])
	raw, ends := strings.CutSuffix(raw, texts[len(secrets)])
	if !starts || !ends {
		return
	}
	for i, text := range texts[1:len(secrets)] {
		secrets[i], raw, _ = strings.Cut(raw, text)
	}
	secrets[len(secrets)-1] = raw
}

func (f filler) read(secret string) string {
	found := f.tracer.find(secret)
	if read := cmp.Or(found.kept.read, found.issued.read); read != "" {
		return f.tracer.redactor.Text(read)
	}
	if plain, err := url.PathUnescape(secret); err == nil && plain != secret && !strings.Contains(plain, "%") {
		if read := f.read(plain); read != "" {
			return "encodeURIComponent(" + read + ")"
		}
	}
	return ""
}

// readByName serves a token that has been renewed since the call.
func (f filler) readByName(s slot) string {
	if index, known := f.tracer.indexes[keyOf(f.origin, s)]; known && s.isCredential() {
		return f.tracer.Credentials[index].Read
	}
	return ""
}
