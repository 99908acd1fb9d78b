package evidence

import "strings"

// minEchoBytes keeps words such as "to" and "a" from passing for an agreement.
const minEchoBytes = 3

// EchoesName reports whether other repeats every word of an identifier, as "row row--tax" does those of "row-tax".
// It then names the same thing, and not just its kind.
func EchoesName(name, other string) bool {
	for start, end := nextWord(name, 0); start < end; start, end = nextWord(name, end) {
		if !hasWord(other, name[start:end]) {
			return false
		}
	}
	return len(name) >= minEchoBytes
}

// EchoesLabel is EchoesName for a label, without what that has in brackets. Any word may be the one that tells
// it from another: "delete" would fit the row after "Delete Fern" too, and "request" the opposite of "Approve request".
func EchoesLabel(label, other string) bool {
	if at := strings.IndexAny(label, "(["); at > 0 {
		label = label[:at]
	}
	start, end := nextWord(label, 0)
	return start < end && EchoesName(label, other)
}

// IsOneWord reports whether an identifier is a bare word, which a page is apt to use as a class again.
func IsOneWord(name string) bool {
	start, end := nextWord(name, 0)
	next, _ := nextWord(name, end)
	return start == end || next == len(name) && len(firstHump(name[start:end])) == end-start
}

// hasWord reports whether text has the word whole, in any case: as one of its own, or as a run of camel-case humps.
func hasWord(text, word string) bool {
	for at := 0; at+len(word) <= len(text); at++ {
		if text[at]|0x20 == word[0]|0x20 && strings.EqualFold(text[at:at+len(word)], word) && isEdge(text, at) && isEdge(text, at+len(word)) {
			return true
		}
	}
	return false
}

func isEdge(text string, at int) bool {
	return at == 0 || at == len(text) || !isWordByte(text[at-1]) || !isWordByte(text[at]) || isLower(text[at-1]) && isUpper(text[at])
}
