package inject

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
)

// Header is a userscript's metadata block.
type Header struct {
	// Keys has the values of each @key, in order.
	Keys  map[string][]string `json:"keys"`
	Name  string              `json:"name"`
	RunAt string              `json:"runAt"`
	// Include and Exclude say where it runs. With nothing to include, that is everywhere.
	Include []Pattern `json:"include"`
	Exclude []Pattern `json:"exclude"`
	Frames  bool      `json:"frames"`
}

// ParseHeader returns nil for a script that is no userscript.
func ParseHeader(source string) (*Header, error) {
	keys, err := headerKeys(source)
	if keys == nil {
		return nil, err
	}
	first := func(key string) string { return cmp.Or(keys[key]...) }
	header := &Header{
		Keys: keys, Name: cmp.Or(first("name"), "userscript"), RunAt: cmp.Or(first("run-at"), "document-idle"),
		Frames: keys["noframes"] == nil,
	}
	if !slices.Contains([]string{"document-start", "document-body", "document-end", "document-idle"}, header.RunAt) {
		return nil, fault.New(fault.InvalidArgument,
			"@run-at %s is not supported. Use document-start, document-body, document-end or document-idle.", header.RunAt)
	}
	for _, key := range []string{"require", "resource"} {
		if keys[key] != nil {
			return nil, fault.New(fault.InvalidArgument, "@%s is not supported. Put what it names into the script itself.", key)
		}
	}
	for _, rule := range []struct {
		key   string
		parse func(string) (Pattern, error)
		into  *[]Pattern
	}{
		{"match", parseMatch, &header.Include}, {"include", parseInclude, &header.Include},
		{"exclude-match", parseMatch, &header.Exclude}, {"exclude", parseInclude, &header.Exclude},
	} {
		for _, value := range keys[rule.key] {
			pattern, err := rule.parse(value)
			if err != nil {
				return nil, fault.New(fault.InvalidArgument, "@%s %q %w.", rule.key, value, err)
			}
			*rule.into = append(*rule.into, pattern)
		}
	}
	return header, nil
}

// headerKeys reads the block only where nothing but comments and directives precede it, so that a script
// which merely holds a userscript in a template literal is not taken for one.
func headerKeys(source string) (keys map[string][]string, err error) {
	inComment := false
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		comment, isLineComment := strings.CutPrefix(line, "//")
		comment = strings.TrimSpace(comment)
		switch {
		case keys != nil && strings.EqualFold(comment, "==/UserScript=="):
			return keys, nil
		case keys != nil:
			if entry, ok := strings.CutPrefix(comment, "@"); ok && isLineComment {
				key, _, _ := strings.Cut(strings.ReplaceAll(entry, "\t", " "), " ")
				keys[strings.ToLower(key)] = append(keys[strings.ToLower(key)], strings.TrimSpace(entry[len(key):]))
			}
		case isLineComment && strings.EqualFold(comment, "==UserScript=="):
			keys = map[string][]string{}
		case inComment || strings.HasPrefix(line, "/*"):
			inComment = !strings.HasSuffix(line, "*/")
		case line != "" && !isLineComment && strings.Trim(line, `"';`) != "use strict":
			return nil, nil
		}
	}
	if keys != nil {
		return nil, fault.New(fault.InvalidArgument, "the userscript's header is not closed. End it with a line `// ==/UserScript==`.")
	}
	return nil, nil
}
