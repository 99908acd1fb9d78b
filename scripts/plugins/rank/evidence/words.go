package evidence

import "strings"

const minStemBytes = 4

func isDigit(c byte) bool { return c-'0' < 10 }
func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }

func isWordByte(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) || c >= 0x80 }

func hasDigit(word string) bool {
	for i := range len(word) {
		if isDigit(word[i]) {
			return true
		}
	}
	return false
}

// nextWord finds the first run of letters and digits at or after from. It is empty at the end of the text.
func nextWord(text string, from int) (start, end int) {
	for start = from; start < len(text) && !isWordByte(text[start]); start++ {
		if text[start] == '%' {
			start = min(start+2, len(text)-1) // an escaped separator
		}
	}
	for end = start; end < len(text) && isWordByte(text[end]); {
		end++
	}
	return start, end
}

// firstHump returns the number, acronym or camel-case hump that a word starts with.
func firstHump(word string) string {
	end := 1
	switch {
	case isDigit(word[0]):
		for end < len(word) && isDigit(word[end]) {
			end++
		}
	case isUpper(word[0]) && end < len(word) && isUpper(word[end]):
		for end < len(word) && isUpper(word[end]) && (end+1 == len(word) || !isLower(word[end+1])) {
			end++
		}
	default:
		for end < len(word) && !isUpper(word[end]) && !isDigit(word[end]) {
			end++
		}
	}
	return word[:end]
}

// isRandom reports whether a run of letters and digits reads as a hash rather than as words.
func isRandom(word string) bool {
	if len(word) < 5 {
		return false
	}
	odd, readable, numbers, humps := 0, 0, 0, 0
	for rest := word; rest != ""; humps++ {
		hump := firstHump(rest)
		switch rest = rest[len(hump):]; {
		case isDigit(hump[0]):
			if numbers++; len(hump) >= 10 {
				return true // a timestamp or a random number
			}
		case isReadable(hump):
			readable += len(hump)
		default:
			odd++
		}
	}
	switch {
	case isTermWithDigits(word):
		return false
	case numbers > 0 && len(word) >= 6 && isHex(word) && humps > 1:
		return true
	case numbers > 0 && (humps > 2 || isDigit(word[0])) && len(word) >= 6 && len(word) <= 10 && rarePairs(word) > 0 && strings.ToLower(word) == word:
		return true
	case humps == 1:
		return len(word) <= 8 && !isDigit(word[0]) && rarePairs(word) >= 2+min(1, vowels(word))
	case humps == 2 && numbers == 1:
		return odd == 1 && (isDigit(word[0]) || len(strings.TrimRight(word, "0123456789")) > 3)
	}
	return odd >= 2 && readable*3 < len(word)*2 || odd == 1 && readable*2 < len(word)
}

func vowels(word string) (count int) {
	for i := range len(word) {
		switch word[i] | 0x20 {
		case 'a', 'e', 'i', 'o', 'u', 'y':
			count++
		}
	}
	return count
}

func isHex(word string) bool {
	for i := range len(word) {
		if c := word[i]; !isDigit(c) && (c|0x20)-'a' >= 6 {
			return false
		}
	}
	return true
}

// isReadable reports whether a hump could be a word or a usual abbreviation.
func isReadable(hump string) bool {
	if len(hump) <= 3 && isShortWord(hump) {
		return true
	}
	if len(hump) < 3 {
		return false
	}
	for i := range len(hump) {
		if hump[i] >= 0x80 {
			return true // hashes are ASCII
		}
	}
	return rarePairs(hump) <= len(hump)/6 && vowels(hump) > 0 || hump == "html" || hump == "HTML"
}

// followers has, for each letter, a bit for each of those that often come next in English words.
var followers = letterSets([26]string{
	"bcdfgiklmnprstuvwxyz", "aeilorsuybjm", "acehiklorstuy", "adegilmorsuvy", "abcdefgilmnopqrstvwxy",
	"aefilorstuy", "aeghilnorsu", "aeiortuy", "abcdefgklmnoprstvxz", "aeosu", "aeinsuy", "abdefiklopstuvy",
	"abeimopsuy", "acdefgiklnopstuvy", "abcdfgiklmnoprstuvwxy", "aehiloprstuyd", "u", "abcdefgiklmnoprstuvy",
	"acehiklmopstuwy", "acehilorstuwy", "abcdegilmnprst", "aeio", "aehinors", "aceipt", "elmnopst", "aeio",
})

func letterSets(letters [26]string) (sets [26]uint32) {
	for i, set := range letters {
		for _, letter := range set {
			sets[i] |= 1 << (letter - 'a')
		}
	}
	return sets
}

func rarePairs(letters string) int {
	rare := 0
	for i := 1; i < len(letters); i++ {
		first, second := (letters[i-1]|0x20)-'a', (letters[i]|0x20)-'a'
		if first < 26 && second < 26 && followers[first]>>second&1 == 0 {
			rare++
		}
	}
	return rare
}

// stem returns the longest run of words that are not volatile, with the separators around it.
func stem(name string, volatile func(word string) bool) string {
	best, from, letters, bestLetters := "", 0, 0, minStemBytes-1
	for start, end := nextWord(name, 0); ; start, end = nextWord(name, end) {
		if start < end && !volatile(name[start:end]) {
			letters += end - start
			continue
		}
		if letters > bestLetters {
			best, bestLetters = name[from:start], letters
		}
		if start == end {
			return best
		}
		from, letters = end, 0
	}
}

func isVolatileInID(word string) bool {
	return hasDigit(word) && !isTermWithDigits(word) || isRandom(word) || isToolName(word)
}

// isVolatileInClass is stricter: in a class that a style engine made, any unreadable word is its hash.
func isVolatileInClass(word string) bool {
	return isVolatileInID(word) || len(word) <= 8 && isLower(word[0]) && rarePairs(word) > 0
}

// moduleHash returns where the hash starts in a CSS-modules class such as Card_title__x7K-q, or 0.
// Such a hash is base64, so it may hold separators and be too short to judge as a word.
func moduleHash(name string) int {
	for _, size := range [...]int{5, 6, 8} {
		at := len(name) - size
		if at < 3 || name[at-1] != '_' && name[at-2:at] != "--" {
			continue
		}
		hash := name[at:]
		doubled := name[at-2] == name[at-1]
		if doubled && !readsAsName(hash) || isRandom(hash) {
			return at
		}
	}
	return viteHash(name)
}

// viteHash returns where the hash starts in a class such as _title_1x7kq_12, or 0.
func viteHash(name string) int {
	rest := strings.TrimRight(name, "0123456789")
	at := len(rest) - len("1x7kq_")
	if name[0] != '_' || rest == name || at < 3 || rest[len(rest)-1] != '_' || rest[at-1] != '_' {
		return 0
	}
	return at
}

// readsAsName reports whether an author could have written the tail of a block__element--modifier class.
func readsAsName(tail string) bool {
	if strings.ToLower(tail) == tail {
		return !hasDigit(strings.TrimRight(tail, "0123456789")) && !isRandom(tail) || isTermWithDigits(tail)
	}
	for start, end := nextWord(tail, 0); start < end; start, end = nextWord(tail, end) {
		for rest := tail[start:end]; rest != ""; {
			hump := firstHump(rest)
			if rest = rest[len(hump):]; !isReadable(hump) {
				return false
			}
		}
	}
	return true
}

// isCounterID reports whether an id is a library's initials and a small number, as xy-12-input is and row-12 is not.
func isCounterID(id string) bool {
	const maxInitials, maxDigits = 4, 4
	_, initials := nextWord(id, 0)
	if initials < 2 || initials > maxInitials || !isLower(id[0]) || hasDigit(id[:initials]) {
		return false
	}
	start, end := nextWord(id, initials)
	return start < end && end-start <= maxDigits && strings.Trim(id[start:end], "0123456789") == "" && !isReadable(id[:initials])
}

// shortcutIn returns where keys such as Ctrl+S or ⌘S start in a label, or -1.
func shortcutIn(label string) int {
	for start, end := nextWord(label, 0); start < end; start, end = nextWord(label, end) {
		word, rest := label[start:end], label[end:]
		if hasAnyPrefix(word, "⌘", "⌥", "⇧", "⌃") || hasAnyPrefix(rest, "+", " +", "-") && isModifier(word) && !continuesWord(rest) {
			return start
		}
	}
	return -1
}

func isModifier(word string) bool {
	switch strings.ToLower(word) {
	case "ctrl", "cmd", "alt", "shift", "meta":
		return true
	}
	return false
}

// continuesWord tells the end of alt-text from that of Alt-T, Shift-Enter and shift-ctrl-p.
func continuesWord(rest string) bool {
	start, end := nextWord(rest, 0)
	return rest[0] == '-' && end-start > 1 && isLower(rest[start]) && !isModifier(rest[start:end])
}
