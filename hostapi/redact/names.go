package redact

import (
	"slices"
	"strings"
)

// secrecy is what a place says about the value in it.
type secrecy uint8

const (
	ordinary secrecy = iota
	pinLike          // secret if the value is a few digits: "pin"
	cardLike         // secret if the value is a card's number: "creditCard"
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
		if start > 0 && name[start-1] == '2' && string(lower[start:i]) == "fa" { // the one word with a digit in it
			start--
			lower[start] = '2'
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
	if sofar < suspect {
		sofar = ordinary
	}
	switch string(word) {
	case "token", "tokens", "secret", "secrets", "password", "passwords", "passwd", "pwd", "pw", "passphrase", "mnemonic",
		"passcode", "authorization", "authentication", "auth", "apikey", "apikeys", "csrf", "xsrf", "session",
		"credential", "credentials", "cookie", "cookies", "signature", "bearer", "jwt", "otp", "totp", "cvv",
		"cvc", "csc", "cardnumber", "ccnumber", "privatekey", "accesskeyid", "secretkey", "sessionkey", "authkey",
		"sesskey", "samlresponse", "wpnonce":
		return secret
	case "key", "keys":
		return keyAfter(sofar, previous)
	case "pass":
		return secretAfter(previous, max(sofar, suspect), "", "user", "admin", "login", "db", "smtp", "mail", "ftp", "proxy", "new", "old", "confirm")
	case "number", "num", "no":
		return secretAfter(previous, ordinary, "card", "cc")
	case "code", "codes":
		if string(previous) == "pin" {
			return pinLike
		}
		return secretAfter(previous, sofar, "security", "recovery", "backup", "verification", "access", "mfa", "2fa", "factor", "sms")
	case "phrase":
		return secretAfter(previous, ordinary, "pass", "seed", "recovery", "secret")
	case "answer":
		return secretAfter(previous, ordinary, "security", "secret")
	case "pin":
		return max(sofar, pinLike)
	case "card", "cc", "pan", "creditcard":
		return cardLike
	case "sid", "sig", "sess", "nonce", "verifier", "assertion", "hmac", "authenticate", "accesskey", "appkey":
		return max(sofar, suspect)
	case "id", "ids", "value", "values", "hash", "data", "string", "confirm", "confirmation", "again", "repeat",
		"new", "old", "current", "raw", "plain", "v":
		return sofar
	case "count", "total", "length", "size", "limit", "type", "kind", "name", "label", "title", "url", "uri",
		"endpoint", "path", "file", "at", "in", "ttl", "expires", "expiry", "time", "timeout", "date", "enabled",
		"required", "method", "mode", "status", "policy", "param", "placeholder", "error", "message", "email", "username":
		return ordinary
	}
	if endsInSecretWord(word) {
		return secret
	}
	return min(sofar, suspect)
}

// secretAfter serves the words that name a secret only after certain others.
func secretAfter(previous []byte, otherwise secrecy, telling ...string) secrecy {
	if slices.Contains(telling, string(previous)) {
		return secret
	}
	return otherwise
}

func keyAfter(sofar secrecy, previous []byte) secrecy {
	switch string(previous) {
	case "public", "idempotency", "cache", "row", "sort", "partition", "foreign", "primary", "data", "surrogate":
		return ordinary
	}
	return secretAfter(previous, max(sofar, suspect), "api", "private", "access", "license", "signing", "encryption", "master", "subscription", "recovery")
}

// classifyLabel is classify for a name that people may be reading, to whom "Session" is just a word.
func classifyLabel(name string) secrecy {
	place := classify(name)
	if place == secret && slices.ContainsFunc(everydayWords, func(word string) bool { return strings.EqualFold(word, name) }) {
		return suspect
	}
	return place
}

var everydayWords = []string{"session", "auth", "authentication", "signature", "cookie", "cookies", "pass", "credentials", "bearer", "mnemonic"}

// namesAnID reports whether a name says that its value only identifies something, however random it looks.
func namesAnID(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "id") || strings.HasSuffix(name, "ids") || strings.HasSuffix(name, "sha") || strings.HasSuffix(name, "commit")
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
