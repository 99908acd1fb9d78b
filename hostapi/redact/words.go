package redact

import "strings"

const shortestRandom = 16

// longWords judges each word that is long enough to be a token, by how it starts and by what leads up to it.
// A word of that length cannot lie between two of the bytes that it looks at.
func (s *scanner) longWords() {
	for i := shortestRandom - 1; i < len(s.text); i += shortestRandom {
		if !isWord(s.text[i]) {
			continue
		}
		word := extent{s.skipBack(i, isWord), s.skip(i, isWord)}
		if i = word.end; word.end-word.start < shortestRandom {
			continue
		}
		text := s.slice(word)
		if lead := s.dottedIssuer(word.start); lead < word.start && looksRandom(text) {
			word = extent{lead, s.wordAndDots(word)}
		} else if !namesItsIssuer(text) && (!looksRandom(text) || !s.isIntroduced(word.start)) {
			continue
		}
		if i = word.end; !s.known.allowed[s.slice(word)] {
			s.hide(word)
		}
	}
}

// issuerPrefixes are those that vendors give their tokens so that a leak can be recognized.
//
// The rule sets of gitleaks and of DefangLabs/secret-detector know more of them, but are too slow for
// every reply: see "Libraries" in docs/security.md.
var issuerPrefixes = [...]string{
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glptt-", "glrt-", "npm_", "pypi-", "hf_", "sk-", "sk_live_",
	"sk_test_", "rk_live_", "rk_test_", "whsec_", "xoxb-", "xoxp-", "xoxa-", "xoxs-", "xoxc-", "xoxd-", "xapp-", "shpat_", "shpss_",
	"shpca_", "dop_v1_", "doo_v1_", "dckr_pat_", "glsa_", "glc_", "lin_api_", "ntn_", "sbp_", "sb_secret_", "gsk_", "pplx-", "sq0atp-",
	"sq0csp-", "xkeysib-", "sntrys_", "sntryu_", "figd_", "tskey-", "GOCSPX-", "ATATT3", "PMAK-", "AGE-SECRET-KEY-",
}

func namesItsIssuer(word string) bool {
	switch word[:4] {
	case "AKIA", "ASIA": // AWS
		return len(word) == 20 && !strings.ContainsAny(word, "-_")
	case "AIza": // Google
		return len(word) == 39
	}
	for _, prefix := range issuerPrefixes {
		if prefix[0] == word[0] && strings.HasPrefix(word, prefix) {
			body := word[len(prefix):]
			return looksRandom(body) || len(body) >= 24 && !strings.ContainsAny(body, "-_")
		}
	}
	return false
}

// dottedIssuer returns where the mark of Google, SendGrid or Vault begins, if one ends at start.
func (s *scanner) dottedIssuer(start int) int {
	for _, mark := range [...]string{"ya29.", "SG.", "hvs."} {
		if strings.HasSuffix(s.text[:start], mark) && !isWord(s.at(start-len(mark)-1)) {
			return start - len(mark)
		}
	}
	return start
}

// wordAndDots returns the end of the word and of those that dots join to it.
func (s *scanner) wordAndDots(word extent) int {
	for s.at(word.end) == '.' && isWord(s.at(word.end+1)) {
		word.end = s.skip(word.end+1, isWord)
	}
	return word.end
}
