// Package textfile reads text as users save it.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sitehand/sitehand/internal/fault"
)

// MaxBytes is the most text that is read from one source.
const MaxBytes = 16 << 20

// Read returns a file's text as UTF-8. A byte order mark chooses the encoding and is dropped.
// Without one, only UTF-8 is taken: a guess at any other would put wrong text into a page.
// It refuses a pipe or a device, which might keep it waiting for ever.
func Read(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fault.New(fault.InvalidArgument, "%s is not a file. Name a file that exists and that you can read.", path)
	}
	return ReadAny(path)
}

// ReadAny is Read for a command line, where a shell may name a pipe, as it does for <(...).
func ReadAny(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", unreadable(err)
	}
	defer file.Close()
	return ReadFrom(file, path)
}

// ReadFrom is Read for a stream, which messages call by name.
func ReadFrom(source io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(encoding.UTF8Validator)), MaxBytes+1))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return "", fault.New(fault.InvalidArgument, "line %d of %s is not UTF-8. Save the file as UTF-8.", 1+bytes.Count(data, []byte("\n")), name)
	}
	if err != nil {
		return "", unreadable(err)
	}
	if len(data) > MaxBytes {
		return "", fault.New(fault.Limit, "%s is larger than %d MiB. Give a smaller one.", name, MaxBytes>>20)
	}
	return string(data), nil
}

func unreadable(err error) error {
	return fault.New(fault.InvalidArgument, "%w. Name a file that exists and that you can read.", err)
}
