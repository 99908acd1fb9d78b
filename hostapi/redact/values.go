package redact

import "strings"

const (
	shortestSecret = 6
	longestLearned = 8192
	// A value's first bytes say enough about it, which keeps the cost of judging one constant.
	judgedBytes = 256
)

// shape counts what a value is made of.
type shape struct {
	letters, capitals, digits, spaces int
	foreign                           int // bytes that tokens are not written with
	switches                          int // from letter to digit, digit to letter, or lower to upper case
	hex                               bool
}

func shapeOf(value string) shape {
	s := shape{hex: true}
	var previous byte
	for _, c := range []byte(value[:min(len(value), judgedBytes)]) {
		switch {
		case isUpper(c):
			s.letters++
			s.capitals++
		case isLower(c):
			s.letters++
		case isDigit(c):
			s.digits++
		case isSpace(c):
			s.spaces++
		case !oneOf(c, "-_.~+/=%:|"):
			s.foreign++
		}
		if isDigit(c) && isLetter(previous) || isLetter(c) && isDigit(previous) || isUpper(c) && isLower(previous) {
			s.switches++
		}
		s.hex = s.hex && isHex(c)
		previous = c
	}
	return s
}

// looksRandom reports whether a value is more likely a token than a name, a path or an id.
func looksRandom(value string) bool {
	if len(value) < shortestRandom || isAddress(value) || isDate(value) || isID(value) {
		return false
	}
	s := shapeOf(value)
	return s.spaces+s.foreign == 0 && s.letters > 0 && (s.hex || s.digits > 0 && s.switches >= 4 || s.mixesCase())
}

// mixesCase tells random letters, of which half are capitals, from a name in camel case.
func (s shape) mixesCase() bool { return s.capitals*3 >= s.letters && s.switches*6 >= s.letters }

// learnable reports whether a value from a secret place can be removed everywhere without harm.
func learnable(value string) bool {
	if len(value) < 8 || len(value) > longestLearned || isAddress(value) || isDate(value) || strings.Contains(value, Marker) {
		return false
	}
	s := shapeOf(value)
	switch {
	case s.spaces > 0:
		return false
	case s.letters == 0, s.letters == 1 && strings.Contains(value, "x"): // a size, such as 1280x720
		return s.digits >= 15 // longer than a timestamp
	case s.digits > 0:
		return true
	}
	return looksRandom(value) || len(value) >= 16 && s.foreign == 0 && !strings.Contains(value, "/")
}

// learnablePassword turns down only what could be a common word or a small number.
func learnablePassword(value string) bool {
	if len(value) < shortestSecret || len(value) > longestLearned || strings.Contains(value, Marker) {
		return false
	}
	s := shapeOf(value)
	plain := s.letters+s.spaces == len(value) && s.switches == 0 || s.digits+s.spaces == len(value)
	return !plain || s.letters+s.digits > len("password")
}

// secretPart says whether a value in this place is secret, and from where: "Bearer " is kept.
func secretPart(place secrecy, value string) (start int, is bool) {
	switch place {
	case ordinary:
		return 0, false
	case pinLike:
		return 0, len(value) >= 4 && len(value) <= 12 && shapeOf(value).digits == len(value)
	case cardLike:
		return 0, isCardNumber(value)
	}
	start = schemeLength(value)
	if place == suspect {
		return start, looksRandom(value[start:])
	}
	if _, rest, spaced := strings.Cut(value[:min(len(value), longestName)], " "); spaced && rest == Marker { // an authorization that has been here before
		return 0, false
	}
	return start, !harmless(value[start:])
}

// isCardNumber checks a payment card's length, first digit and Luhn sum.
func isCardNumber(value string) bool {
	if len(value) < 13 || len(value) > 23 || value[0] < '2' || value[0] > '6' {
		return false
	}
	digits, sum := 0, 0
	for i := len(value) - 1; i >= 0; i-- {
		switch c := value[i]; {
		case isDigit(c):
			n := int(c-'0') << (digits % 2)
			digits, sum = digits+1, sum+n/10+n%10
		case c != ' ' && c != '-':
			return false
		}
	}
	return digits >= 13 && digits <= 19 && sum%10 == 0
}

func schemeLength(value string) int {
	for _, scheme := range [...]string{"Bearer ", "Basic ", "Token ", "Digest ", "Negotiate ", "DPoP "} {
		if hasPrefixFold(value, scheme) {
			return len(scheme)
		}
	}
	return 0
}

// harmless knows the switches and placeholders that secret names often hold, as in
// credentials: "include" or `Bearer ${token}`.
func harmless(value string) bool {
	switch value {
	case "", "true", "false", "null", "undefined", "none", "yes", "no", "include", "omit", "same-origin", "Bearer", "bearer":
		return true
	}
	return strings.HasPrefix(value, "${") && strings.HasSuffix(value, "}") ||
		strings.HasPrefix(value, "{{") && strings.HasSuffix(value, "}}")
}

func isAddress(value string) bool {
	if strings.HasPrefix(value, "/") { // or base64 that happens to start so
		return !shapeOf(value).mixesCase()
	}
	return strings.HasPrefix(value, "http://") || strings.HasPrefix(value, "https://")
}

func isDate(value string) bool {
	return len(value) >= 10 && len(value) <= 35 && value[4] == '-' && value[7] == '-' && shapeOf(value[:10]).digits == 8
}

// isID knows the forms that ids have and tokens do not: a UUID, a MongoDB ObjectId, an Ethereum address.
func isID(value string) bool {
	return isUUID(value) || len(value) == 24 && shapeOf(value).hex || len(value) == 42 && value[:2] == "0x"
}

func isUUID(value string) bool {
	return len(value) == 36 && value[8] == '-' && value[13] == '-' && value[18] == '-' && value[23] == '-'
}
