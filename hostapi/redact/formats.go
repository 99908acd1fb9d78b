package redact

import "strings"

// token recognizes a credential by its form, around the landmark at i. It returns where the
// credential ends, or 0.
func (s *scanner) token(i int) int {
	switch s.text[i] {
	case 'J':
		if s.at(i-1) == 'y' && s.at(i-2) == 'e' && !isWord(s.at(i-3)) {
			return s.jwt(i - 2)
		}
	case 'B':
		if strings.HasPrefix(s.text[i:], "Bearer ") || strings.HasPrefix(s.text[i:], "Basic ") {
			return s.afterScheme(i)
		}
	case 'I':
		return s.cloudKey(i)
	default:
		if isLower(s.at(i - 1)) {
			return s.prefixed(i)
		}
		if s.at(i+1) == 'B' && i >= s.keysRead && strings.HasPrefix(s.text[i:], "-BEGIN ") {
			return s.privateKey(i)
		}
	}
	return 0
}

func (s *scanner) hideToken(start, end int) int {
	s.hide(extent{start, end})
	return end
}

func (s *scanner) jwt(start int) int {
	header := s.skip(start, isWord)
	if header-start < len("eyJhbGciOi") || s.at(header) != '.' {
		return 0
	}
	end, parts := header, 1
	for ; parts < 5 && s.at(end) == '.' && (isWord(s.at(end+1)) || s.at(end+1) == '.' && parts == 1); parts++ {
		end = s.skip(end+1, isWord)
	}
	if parts < 3 && !strings.HasPrefix(s.text[header:], ".eyJ") { // A cut one still has its claims.
		return 0
	}
	return s.hideToken(start, end)
}

func (s *scanner) afterScheme(i int) int {
	start := i + schemeLength(s.text[i:])
	end := s.skip(start, func(c byte) bool { return isWord(c) || oneOf(c, ".~+/=") })
	value := strings.TrimRight(s.text[start:end], ".")
	if _, isLogin := basicPassword(value); isLogin || looksRandom(value) || s.text[i+1] == 'e' && learnable(value) {
		return s.hideToken(start, start+len(value))
	}
	return 0
}

// cloudKey recognizes the keys of AWS and Google by the "I" at i.
func (s *scanner) cloudKey(i int) int {
	start, length := i-1, 39
	if s.at(start) != 'A' || s.at(i+1) != 'z' || s.at(i+2) != 'a' {
		start, length = i-2, 20
		if s.at(start) != 'A' || !oneOf(s.at(i-1), "KS") || s.at(i+1) != 'A' {
			return 0
		}
	}
	if isWord(s.at(start-1)) || s.skip(start, isWord) != start+length || strings.Contains(s.text[start:start+5], "A_") {
		return 0
	}
	return s.hideToken(start, start+length)
}

// prefixed recognizes the tokens that name their issuer before the "_" or "-" at i.
func (s *scanner) prefixed(i int) int {
	start := s.skipBack(i, isWord)
	switch s.text[start : i+1] {
	case "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "pypi-", "hf_", "sk-", "sk_live_",
		"sk_test_", "rk_live_", "rk_test_", "whsec_", "xoxb-", "xoxp-", "xoxa-", "xoxs-", "xoxc-", "xapp-", "shpat_":
		end := s.skip(i, isWord)
		if body := s.text[i+1 : end]; looksRandom(body) || len(body) >= 24 && !strings.ContainsAny(body, "-_") {
			return s.hideToken(start, end)
		}
	}
	return 0
}

// privateKey hides what lies between the lines of a PEM private key.
func (s *scanner) privateKey(i int) int {
	const label = "PRIVATE KEY-----"
	n := strings.Index(s.text[i:min(len(s.text), i+longestName)], label)
	if n < 0 {
		return 0
	}
	start := s.skip(i+n+len(label), isSpace)
	s.keysRead = s.skip(start, func(c byte) bool { return isAlnum(c) || isSpace(c) || oneOf(c, "+/=") })
	body := strings.TrimRight(s.text[start:s.keysRead], " \t\r\n")
	if body == "" {
		return 0
	}
	return s.hideToken(start, start+len(body))
}
