package redact

import (
	"maps"
	"slices"
)

// LearnFrom teaches r every secret that other knows.
func (r *Redactor) LearnFrom(other *Redactor) {
	other.mu.RLock()
	typed, seen := other.known.typed.list(), other.known.seen.list()
	fields := slices.Clone(other.known.fields)
	other.mu.RUnlock()
	r.mu.Lock()
	r.lessons.Add(1)
	r.known.fields = append(r.known.fields, fields...)
	r.mu.Unlock()
	for _, value := range typed {
		r.remember(&r.known.typed, value)
	}
	for _, value := range seen {
		r.remember(&r.known.seen, value)
	}
}

func (v *recentValues) list() (values []string) {
	for _, index := range [...]*valueIndex{v.old, v.young} {
		if index != nil {
			values = slices.AppendSeq(values, maps.Keys(index.values))
		}
	}
	return values
}
