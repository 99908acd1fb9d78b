package apimodel

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// deepestComparison bounds the path positions at which calls are compared with each other.
const deepestComparison = 12

// segment is one step of a path. A variable one may keep an extension, as in {id}.json.
type segment struct {
	text, extension string
	variable        bool
}

func segmentsOf(path string) []segment {
	var segments []segment
	for text := range strings.SplitSeq(path[1:], "/") {
		s := segment{text: text}
		if dot := strings.LastIndexByte(text, '.'); dot > 0 && len(text)-dot <= 6 && !strings.ContainsAny(text[dot:], "0123456789") {
			s.text, s.extension = text[:dot], text[dot:]
		}
		s.variable = looksLikeID(s.text)
		segments = append(segments, s)
	}
	return segments
}

// looksLikeID accepts 42, ord_8f3k, A-1001, a date or a UUID, but not v2, oauth2, i18n or sha256.
func looksLikeID(text string) bool {
	if strings.Contains(text, record.Marker) || strings.Contains(text, "%") || strings.Index(text, "@") > 0 {
		return true
	}
	digits, runs := 0, 0
	for i := range len(text) {
		if isDigit(text[i]) {
			if digits++; i == 0 || !isDigit(text[i-1]) {
				runs++
			}
		}
	}
	separator := strings.LastIndexAny(text, "-_")
	switch {
	case digits == 0, text[0] == 'v' && isDigit(text[1]) && len(text) < 12, strings.Trim(text, "0123456789") == "." && len(text) <= 4:
		return false
	case digits == len(text), digits >= 4, runs >= 3, runs >= 2 && len(text) >= 6:
		return true
	}
	return separator > 0 && separator+1 < len(text) && strings.Trim(text[separator+1:], "0123456789") == ""
}

// names gives each variable segment its name, and "" to the others. The last is id, and an earlier
// one is named after what it picks from: /users/{userId}/orders/{id}.
func names(segments []segment) []string {
	result, taken := make([]string, len(segments)), uniqueNames{}
	for i, s := range slices.Backward(segments) {
		if !s.variable {
			continue
		}
		name := "id"
		if len(taken) > 0 && i > 0 && !segments[i-1].variable {
			if owner := pascalCase(strings.TrimSuffix(segments[i-1].text, "s")); owner != "" {
				name = strings.ToLower(owner[:1]) + owner[1:] + "Id"
			}
		}
		result[i] = taken.take(name, "")
	}
	return result
}

func template(segments []segment) string {
	var path strings.Builder
	for i, name := range names(segments) {
		if name == "" {
			path.WriteString("/" + segments[i].text + segments[i].extension)
		} else {
			path.WriteString("/{" + name + "}" + segments[i].extension)
		}
	}
	return path.String()
}

// findVariableSegments finds the ids that look like words, such as /users/ann and /users/bob, by
// comparing the calls under one path. What it finds for a path holds for the paths below it too.
func findVariableSegments(samples []*sample) {
	for position := 1; position < deepestComparison; position++ {
		samples = slices.DeleteFunc(slices.Clone(samples), func(s *sample) bool { return len(s.segments) <= position })
		for _, siblings := range groupBy(samples, func(s *sample) string { return s.origin + template(s.segments[:position]) }) {
			ids := wordIDs(siblings, position)
			for _, s := range siblings {
				s.segments[position].variable = s.segments[position].variable || ids[s.segments[position].text]
			}
		}
	}
}

// wordIDs returns the words at position that name an item: its response repeats the word as its own
// name, or three words under a plural are answered in the same shape.
func wordIDs(siblings []*sample, position int) map[string]bool {
	named, looked, byShape := map[string]bool{}, map[string]bool{}, map[string][]string{}
	for _, s := range siblings {
		word := s.segments[position]
		if word.variable || looked[word.text] || len(s.segments) != position+1 || s.Method != http.MethodGet || s.Status != http.StatusOK {
			continue
		}
		looked[word.text] = true
		var keys []string
		parseJSON(s.response).ForEach(func(key, value gjson.Result) bool {
			keys = append(keys, key.Str)
			if value.Str == word.text && slices.Contains(nameKeys, strings.ToLower(key.Str)) {
				named[word.text] = true
			}
			return key.Type == gjson.String
		})
		if slices.Sort(keys); len(keys) >= 2 {
			shape := strings.Join(keys, ",")
			byShape[shape] = append(byShape[shape], word.text)
		}
	}
	if !strings.HasSuffix(siblings[0].segments[position-1].text, "s") {
		if len(named) < 2 {
			return nil
		}
		return named
	}
	for _, words := range byShape {
		for _, word := range words {
			named[word] = named[word] || len(words) >= 3
		}
	}
	return named
}

var nameKeys = []string{"id", "slug", "name", "username", "login", "handle", "key", "code", "sku"}
