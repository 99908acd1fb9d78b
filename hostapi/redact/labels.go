package redact

import "strings"

// LearnLabelled learns a text that is one random word, if the text before it calls it a secret: "API token".
func (r *Redactor) LearnLabelled(label, text string) {
	if text = strings.TrimSpace(text); len(text) >= shortestRandom && introduces(strings.TrimRight(label, ": \t\r\n")) && looksRandom(text) {
		r.Learn(text)
	}
}

// introduces reports whether prose ends in words that a secret follows, as "token" and "API key is" do.
func introduces(prose string) bool {
	s := scanner{text: strings.TrimSuffix(prose, " is")}
	start := s.skipBack(len(s.text), isWord)
	name := s.text[start:]
	if strings.EqualFold(name, "key") && s.at(start-1) == ' ' {
		name = s.text[s.skipBack(start-1, isWord):]
		return classify(name) == secret || hasPrefixFold(name, "secret ")
	}
	return classifyLabel(name) == secret && !strings.HasSuffix(name, "s")
}

// proseBefore returns where the text ends that a reader meets before start: white space, tags, and the
// roles that start a snapshot's lines lie between them.
func (s *scanner) proseBefore(start int) int {
	const mostSteps, longestTag = 6, 256
	for range mostSteps {
		start = s.skipBack(start, func(c byte) bool { return isSpace(c) || c == ':' })
		from := max(0, start-longestTag)
		if role := s.skipBack(start, isLower); role < start && s.at(role-1) == ' ' && s.at(role-2) == '-' {
			start = role - len("- ")
		} else if tag := strings.LastIndexByte(s.text[from:start], '<'); s.at(start-1) == '>' && tag >= 0 {
			start = from + tag
		} else {
			break
		}
	}
	return start
}

// isIntroduced reports whether what ends at start says that a secret follows, in prose or as "/reset-password/" does.
func (s *scanner) isIntroduced(start int) bool {
	before := s.text[:start]
	if !strings.HasSuffix(before, "/") {
		return introduces(s.text[:s.proseBefore(start)])
	}
	switch step := s.text[s.skipBack(start-1, isWord) : start-1]; step {
	case "reset", "password-reset", "password_reset", "verify", "verify-email", "confirm", "activate", "magic-link", "invite", "webhook":
		return true
	default: // What follows a plural is the id of one of them.
		return classifyLabel(step) == secret && !strings.HasSuffix(step, "s") ||
			strings.Contains(before[max(0, start-longestName):], "hooks.slack.com/") || strings.Contains(before[max(0, start-longestName):], "/api/webhooks/")
	}
}
