package textfile

import (
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sitehand/sitehand/internal/fault"
)

func TestEachEncodingGivesTheTextOrItsCause(t *testing.T) {
	for saved, want := range map[string]string{
		"é\n好":                     "é\n好",
		"\ufeffé":                  "é",
		"\xff\xfe\xe9\x00\x7d\x59": "é好",
		"\xfe\xff\x00\xe9":         "é",
		"tea\ncaf\xe9":             "INVALID_ARGUMENT: line 2 of notes is not UTF-8. Save the file as UTF-8.",
		"\xc4\xe3\xba\xc3\n":       "INVALID_ARGUMENT: line 1 of notes is not UTF-8. Save the file as UTF-8.",
	} {
		got, err := ReadFrom(iotest.OneByteReader(strings.NewReader(saved)), "notes")
		if err != nil {
			got = fault.From(err).Error()
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", saved, got, want)
		}
	}
}
