package redact

import "strings"

// secrecy is what a place says about the value in it.
type secrecy uint8

const (
	ordinary secrecy = iota
	suspect          // secret if the value looks random: "key", "authProvider"
	secret           // secret whatever the value: "password", "x-csrf-token"
)

const longestName = 64

// SecretName reports whether a header, key, parameter or cookie of this name holds a secret.
func SecretName(name string) bool { return classify(name) == secret }

// Secret reports whether the value would be redacted for being stored under this name.
func Secret(name, value string) bool {
	_, is := secretPart(classify(name), value)
	return is
}

// classify reads a name word by word. The last word says what the value is: a sessionToken is a
// token, while a tokenCount is a count.
func classify(name string) secrecy {
	name = name[max(0, len(name)-longestName):]
	var buffer [longestName]byte
	lower := buffer[:len(name)]
	result, previous := ordinary, lower[:0]
	for i := 0; i < len(name); {
		if name[i] == '%' { // user%5Bpassword%5D
			i += len("%5B")
			continue
		}
		if !isLetter(name[i]) {
			i++
			continue
		}
		start := i
		for end := wordEnd(name, i); i < end; i++ {
			lower[i] = name[i] | 0x20
		}
		result, previous = afterWord(result, previous, lower[start:i]), lower[start:i]
	}
	if result == secret && strings.Count(name, " ") >= 3 { // a sentence, as translation files have for keys
		return suspect
	}
	return result
}

// wordEnd finds the end of the word at start, splitting both csrfToken and CSRFToken.
func wordEnd(name string, start int) int {
	i := start + 1
	for ; i < len(name) && isLetter(name[i]); i++ {
		if isUpper(name[i]) && (!isUpper(name[i-1]) || i+1 < len(name) && isLower(name[i+1])) {
			break
		}
	}
	return i
}

func afterWord(sofar secrecy, previous, word []byte) secrecy {
	switch string(word) {
	case "token", "tokens", "secret", "secrets", "password", "passwords", "passwd", "pwd", "passphrase",
		"passcode", "authorization", "authentication", "auth", "apikey", "apikeys", "csrf", "xsrf", "session",
		"credential", "credentials", "cookie", "cookies", "signature", "bearer", "jwt", "otp", "totp", "cvv",
		"cvc", "csc", "cardnumber", "ccnumber", "privatekey", "accesskeyid", "secretkey", "sessionkey", "authkey",
		"sesskey", "samlresponse", "wpnonce":
		return secret
	case "key", "keys":
		return keyAfter(sofar, previous)
	case "pass":
		if len(previous) == 0 || string(previous) == "user" {
			return secret
		}
		return max(sofar, suspect)
	case "number", "num", "no":
		if string(previous) == "card" || string(previous) == "cc" {
			return secret
		}
		return ordinary
	case "code", "codes":
		switch string(previous) {
		case "security", "recovery", "backup", "verification", "access", "mfa":
			return secret
		}
		return sofar
	case "sid", "sig", "sess", "nonce", "verifier", "assertion", "hmac":
		return max(sofar, suspect)
	case "id", "ids", "value", "values", "hash", "data", "string", "confirm", "confirmation", "again", "repeat",
		"new", "old", "current", "raw", "plain", "v":
		return sofar
	case "count", "total", "length", "size", "limit", "type", "kind", "name", "label", "title", "url", "uri",
		"endpoint", "path", "file", "at", "in", "ttl", "expires", "expiry", "time", "timeout", "date", "enabled",
		"required", "method", "mode", "status", "policy", "param", "placeholder", "error", "message":
		return ordinary
	}
	if endsInSecretWord(word) {
		return secret
	}
	return min(sofar, suspect)
}

func keyAfter(sofar secrecy, previous []byte) secrecy {
	switch string(previous) {
	case "api", "private", "access", "license", "signing", "encryption", "master", "subscription":
		return secret
	case "public", "idempotency", "cache", "row", "sort", "partition", "foreign", "primary", "data":
		return ordinary
	}
	return max(sofar, suspect)
}

// endsInSecretWord catches names written as one word: csrfmiddlewaretoken, PHPSESSID.
func endsInSecretWord(word []byte) bool {
	if len(word) < len("sessid") {
		return false
	}
	for _, suffix := range [...]string{"token", "secret", "password", "sessionid", "sessid", "apikey"} {
		if len(word) >= len(suffix) && string(word[len(word)-len(suffix):]) == suffix {
			return true
		}
	}
	return false
}

// classifyParameter adds the names that carry a credential only in a URL or a form.
func classifyParameter(name string) secrecy {
	if name == "code" || name == "ticket" {
		return suspect
	}
	return classify(name)
}

// counts reports whether a number under this secret name is an amount, as in max_tokens.
func counts(name string) bool {
	return strings.HasSuffix(name, "s") && !strings.HasSuffix(name, "ss")
}

func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }
func isSpace(c byte) bool  { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
