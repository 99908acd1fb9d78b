package wire

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
)

func readAll(t *testing.T, input string, limit int) (lines []string) {
	stream := NewStream(strings.NewReader(input), io.Discard, limit)
	for {
		line, err := stream.ReadLine()
		switch {
		case errors.Is(err, io.EOF):
			return lines
		case fault.Is(err, fault.Limit):
			lines = append(lines, "LIMIT")
		case err != nil:
			t.Fatal(err)
		default:
			lines = append(lines, string(line))
		}
	}
}

func TestReadLineGoesOnAfterALineOverTheLimit(t *testing.T) {
	long := strings.Repeat("x", 100_000) + "\n"
	got := readAll(t, "\uFEFFa\r\n\r\n\n"+long+strings.Repeat("y", 500_000)+"\nlast", len(long))
	if want := []string{"a\r\n", long, "LIMIT", "last"}; !slices.Equal(got, want) {
		t.Errorf("got %.20q", got)
	}
}

func FuzzReadLine(f *testing.F) {
	f.Add("a\n\n\uFEFF\n\uFEFF")
	f.Fuzz(func(t *testing.T, input string) {
		for _, line := range readAll(t, input, 16) {
			if len(line) > 16 || strings.TrimSpace(line) == "" || strings.Contains(strings.TrimSuffix(line, "\n"), "\n") {
				t.Errorf("read %q", line)
			}
		}
	})
}
