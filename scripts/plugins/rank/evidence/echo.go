package evidence

import "strings"

// minEchoBytes keeps words such as "to" and "a" from passing for an agreement.
const minEchoBytes = 3

// EchoesName reports whether other repeats every word of an identifier, as "row row--tax" does those of "row-tax".
// It then names the same thing, and not just its kind.
func EchoesName(name, other string) bool {
	for start, end := nextWord(name, 0); start < end; start, end = nextWord(name, end) {
		if !containsFold(other, name[start:end]) {
			return false
		}
	}
	return len(name) >= minEchoBytes
}

// EchoesLabel reports whether other shares a word with a label, and lacks none of its proper names.
func EchoesLabel(label, other string) bool {
	for start, end := nextWord(label, 0); start < end; start, end = nextWord(label, end) {
		if end-start >= minEchoBytes && containsFold(other, label[start:end]) {
			return KeepsProperNames(label, other)
		}
	}
	return false
}

// KeepsProperNames reports whether other has each word that a label starts with a capital, but for its first word and
// what it has in brackets. "Delete" does not stand for "Delete Fern": it would fit the next row too.
func KeepsProperNames(label, other string) bool {
	if at := strings.IndexAny(label, "(["); at > 0 {
		label = label[:at]
	}
	_, first := nextWord(label, 0)
	for start, end := nextWord(label, first); start < end; start, end = nextWord(label, end) {
		if !isLower(label[start]) && !containsFold(other, label[start:end]) {
			return false
		}
	}
	return true
}

func containsFold(text, word string) bool {
	for at := 0; at+len(word) <= len(text); at++ {
		if text[at]|0x20 == word[0]|0x20 && strings.EqualFold(text[at:at+len(word)], word) {
			return true
		}
	}
	return false
}
