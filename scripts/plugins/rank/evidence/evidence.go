// Package evidence judges how far a name or value found on a page can be trusted to be there after a redeploy.
package evidence

import "strings"

// Verdict says what a value is. Later verdicts deserve less trust.
type Verdict uint8

// The verdicts.
const (
	Stable    Verdict = iota // chosen by an author to name something
	Shortcut                 // a label that gives keys to press, which differ by platform and change more often than its words
	Variant                  // names one of the looks of a component, such as btn-primary
	Numbered                 // holds a number, which may be a key, a count or a place in a sequence
	Utility                  // describes looks, not purpose
	State                    // comes and goes while the page is used
	Generated                // made by a build tool or at run time
	Private                  // user data or a redacted secret
	Empty                    // says nothing about the element, or is too long to quote
)

// Judgement is the verdict on a value, with the part of it that deserves more trust than the whole.
type Judgement struct {
	Verdict Verdict
	Stem    string // a substring of the value, or ""
}

const (
	redacted = "«redacted»"

	maxNameBytes  = 100
	maxLabelBytes = 120
	maxLinkBytes  = 200
)

// ID judges an identifier: an id, a test hook, a field's name or the value of a data attribute.
func ID(value string) Judgement {
	if verdict := screen(value, maxNameBytes); verdict != Stable {
		return Judgement{Verdict: verdict}
	}
	if isBase64(value) {
		return Judgement{Verdict: Generated}
	}
	if isFrameworkID(value) || isCounterID(value) {
		// What comes before the number is the library's, and changes with it. What comes after names the part.
		if part := stem(value, isVolatileInID); strings.HasSuffix(value, part) {
			return Judgement{Generated, part}
		}
		return Judgement{Verdict: Generated}
	}
	return judgeWords(value)
}

// Class judges one class name.
func Class(name string) Judgement {
	if verdict := screen(name, maxNameBytes); verdict != Stable {
		return Judgement{Verdict: verdict}
	}
	if at := moduleHash(name); at > 0 {
		return hashedClass(name[:at])
	}
	switch {
	case IsComponentID(name):
		label, _, _ := strings.Cut(name, "sc-")
		return hashedClass(label)
	case isStyleEngineClass(name):
		return hashedClass(stem(name, isVolatileInClass))
	case isState(name):
		return Judgement{Verdict: State}
	case isVariant(name):
		return Judgement{Verdict: Variant}
	case isUtility(name):
		return Judgement{Verdict: Utility}
	}
	judgement := judgeWords(name)
	if judgement.Verdict == Generated {
		return hashedClass(judgement.Stem)
	}
	return Judgement{Verdict: judgement.Verdict}
}

// hashedClass keeps the stem of a hashed class unless that names a state, as in Tab_active__x7Kq2.
func hashedClass(stem string) Judgement {
	if len(stem) < minStemBytes || isState(stem) {
		stem = ""
	}
	return Judgement{Generated, stem}
}

// Label judges words meant for people, such as an aria-label. The stem of "Cart, 3 items" is "Cart",
// and that of "Save (Ctrl+S)" is "Save (", which does not fit "Save as".
func Label(text string) Judgement {
	verdict := screen(text, maxLabelBytes)
	at := 0
	for at < len(text) && !isDigit(text[at]) && text[at] != '@' && (text[at] != redacted[0] || !strings.HasPrefix(text[at:], redacted)) {
		at++
	}
	if keys := shortcutIn(text[:at]); verdict == Stable && keys >= minStemBytes {
		return Judgement{Shortcut, text[:keys]}
	}
	if at == len(text) {
		return Judgement{Verdict: verdict}
	}
	lead := text[:strings.LastIndexByte(text[:at], ' ')+1]
	if lead = strings.TrimRight(lead, " ,:(-"); len(lead) < minStemBytes || len(lead) > maxLabelBytes {
		lead = ""
	}
	return Judgement{max(verdict, Numbered), lead}
}

// Link judges a URL as written in an attribute. Its stem ends where a hash, a token or tracking begins.
func Link(url string) Judgement {
	if url == "" || url == "#" || url == "#!" || url[0] != '/' && hasAnyPrefix(url, "javascript:", "data:", "blob:", "about:") {
		return Judgement{Verdict: Empty}
	}
	if url[0] == '#' && !strings.ContainsAny(url, "/%") {
		return Judgement{Verdict: ID(url[1:]).Verdict}
	}
	path, query, _ := strings.Cut(url, "?")
	if verdict := screen(path, maxLinkBytes); verdict != Stable {
		return Judgement{Verdict: verdict}
	}
	if at := assetHash(path); at > 0 {
		return Judgement{Generated, path[:at]}
	}
	if query == "" {
		return Judgement{}
	}
	verdict := screen(url, maxLinkBytes)
	if verdict == Stable && isVolatileQuery(query) {
		verdict = Generated
	}
	if verdict == Stable {
		return Judgement{}
	}
	return Judgement{verdict, url[:len(path)+1]}
}

// screen rules out the values that no selector may quote.
func screen(value string, maxBytes int) Verdict {
	if len(value) > maxBytes || strings.TrimSpace(value) == "" {
		return Empty
	}
	for i := range len(value) {
		switch c := value[i]; {
		case c > '@' && c < 0x80:
		case c == 0, c == 0xEF && strings.HasPrefix(value[i:], "\uFFFD"):
			return Empty // CSS cannot spell NUL or half a surrogate pair
		case c == 0xC2 && strings.HasPrefix(value[i:], redacted), c == '%' && strings.HasPrefix(value[i:], "%C2%ABredacted"):
			return Private
		case c == '@' && isEmailAt(value, i), c == '%' && strings.HasPrefix(value[i:], "%40") && isEmailAt(value, i):
			return Private
		}
	}
	return Stable
}

// isBase64 recognises padded base64, whose slashes and pluses would split it into harmless-looking words.
func isBase64(value string) bool {
	return len(value)%4 == 0 && value[len(value)-1] == '=' && !strings.ContainsAny(value, " -_.")
}

func isEmailAt(value string, at int) bool {
	domain, _, _ := strings.Cut(value[at+1:], " ")
	return at > 0 && isWordByte(value[at-1]) && strings.Contains(domain, ".") && !strings.HasPrefix(domain, "2x.")
}

// judgeWords looks for hashes and numbers among the words of a name.
func judgeWords(name string) Judgement {
	verdict := Stable
	for start, end := nextWord(name, 0); start < end; start, end = nextWord(name, end) {
		switch word := name[start:end]; {
		case isRandom(word):
			return Judgement{Generated, stem(name, isVolatileInID)}
		case isDigit(word[len(word)-1]) && !isTermWithDigits(word):
			verdict = Numbered
		}
	}
	if verdict == Numbered {
		return Judgement{Numbered, stem(name, isVolatileInID)}
	}
	return Judgement{}
}

// assetHash returns where the build hash starts in a path such as /img/logo.3f9a1c2b.svg, or 0.
func assetHash(path string) int {
	dot := strings.LastIndexByte(path, '.')
	if dot < 0 || !isAssetExtension(path[dot+1:]) {
		return 0
	}
	file := strings.LastIndexByte(path[:dot], '/') + 1
	at := file + strings.LastIndexAny(path[file:dot], ".-") + 1
	if at == file || dot-at < 6 || !isRandom(path[at:dot]) {
		return 0
	}
	return at
}

func isVolatileQuery(query string) bool {
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if isVolatileParameter(key) || len(value) >= 16 && !strings.ContainsAny(value, "%+_/.") && isRandom(value) {
			return true
		}
	}
	return false
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		// In WebAssembly a call costs more than the comparison, so the first letter is tried in place.
		if text != "" && text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// IsQuotable reports whether a locator may hold the text: it is short, and has no user data.
func IsQuotable(text string) bool { return screen(text, maxLabelBytes) == Stable }
