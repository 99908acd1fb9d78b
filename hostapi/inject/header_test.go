package inject

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
)

const sampleHeader = "/* eslint-disable\n */\n// ==UserScript==\n// @name\tTidy  up\n// @match *://a.test/*\n//@exclude /x/\n// @noframes\n// ==/UserScript==\nrun();\n"

func TestHeader(t *testing.T) {
	header, err := ParseHeader(sampleHeader)
	if err != nil || header.Name != "Tidy  up" || header.RunAt != "document-idle" || header.Frames || len(header.Include) != 1 || header.Exclude[0].Source != "x" {
		t.Fatalf("%+v, %v", header, err)
	}
	if windows, _ := ParseHeader(strings.ReplaceAll(sampleHeader, "\n", "\r\n")); !reflect.DeepEqual(windows, header) {
		t.Errorf("with CRLF: %+v", windows)
	}
	if held, err := ParseHeader("const js = `\n" + sampleHeader + "`"); held != nil || err != nil {
		t.Errorf("a header in a literal counted: %+v, %v", held, err)
	}
	for _, line := range []string{"@match a.test/*", "@match https://a.test", "@run-at later", "@require https://a.test/x.js", "@include"} {
		_, err := ParseHeader("// ==UserScript==\n// " + line + "\n// ==/UserScript==")
		if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), strings.Fields(line)[0]) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestMatchPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{"*://*.a.test/*", "http://a.test/ https://x.y.a.test:81/p?q#h", "https://xa.test/ https://a.test.b.test/ https://b.test/x.a.test/ ftp://a.test/"},
		{"https://a.test/p", "https://a.test/p https://a.test/p#h", "http://a.test/p https://a.test/p?q https://aXtest/p"},
		{"http://a.test:3000/*/i*", "http://a.test:3000/o/r/issues", "http://a.test/o/i http://a.test:3000/#/i"},
		{"HTTPS://A.test:443/*", "https://a.test/", "https://a.test:444/"},
		{"http://[::1]/*", "http://[::1]:9/", "http://1/"},
		{"https://bücher.test/ü *", "https://xn--bcher-kva.test/%C3%BC%20x", "https://bucher.test/"},
		{"file:///*.html", "file:///a/b.html", "http://a.test/b.html"},
	} {
		pattern, err := parseMatch(c.pattern)
		if err != nil {
			t.Fatal(c.pattern, err)
		}
		for urls, want := range map[string]bool{c.matches: true, c.misses: false} {
			for url := range strings.FieldsSeq(urls) {
				if regexp.MustCompile(pattern.Source).MatchString(url) != want {
					t.Errorf("%s on %s is not %v", c.pattern, url, want)
				}
			}
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add(sampleHeader)
	f.Add("// ==UserScript==\n// @")
	f.Fuzz(func(t *testing.T, source string) {
		header, err := ParseHeader(source)
		if err != nil && !fault.Is(err, fault.InvalidArgument) || header != nil && header.Name == "" {
			t.Fatal(header, err)
		}
	})
}

func FuzzMatchPattern(f *testing.F) {
	f.Add("*://*.a.test:8*/(x)*")
	f.Add("file:///\xff")
	f.Fuzz(func(t *testing.T, text string) {
		pattern, err := parseMatch(text)
		if err != nil {
			return
		}
		if _, err := regexp.Compile(pattern.Source); err != nil {
			t.Fatal(err)
		}
	})
}
