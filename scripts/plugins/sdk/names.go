package sdk

import (
	"strconv"
	"strings"
	"unicode"
)

// maxNameWords keeps a long label from making a long name.
const maxNameWords = 5

// Names makes JavaScript identifiers from labels, and none twice.
type Names map[string]int

// For returns a name in camel case that ends with the noun: For("Sign in", "button") is signInButton.
func (used Names) For(label, noun string) string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(label), isGap)
	words = append(words[:min(len(words), maxNameWords)], strings.FieldsFunc(noun, isGap)...)
	var letters []rune
	for i, word := range words {
		start := len(letters)
		if letters = append(letters, []rune(word)...); i > 0 {
			letters[start] = unicode.ToUpper(letters[start])
		}
	}
	name := string(letters)
	if name == "" || unicode.IsDigit(letters[0]) {
		name = "_" + name
	}
	if used[name]++; used[name] > 1 {
		return name + "_" + strconv.Itoa(used[name])
	}
	return name
}
