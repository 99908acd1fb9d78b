package script

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/sitehand/sitehand/hostapi/inject"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/sandbox"
)

const (
	bodyFile = "body"
	// standIn names the function that gives a stand-in for browser-only source. It is short, so that columns stay.
	standIn = "$$ß"
)

// compileBody returns a program whose value is `(standIn) => async () => {body}`, and the source of
// the functions that it has stand-ins for.
func compileBody(source string) (program *goja.Program, browserOnly []string, err error) {
	form := formOf(source)
	if program, err = compileAs(form, source); err != nil {
		var swapped string
		swapped, browserOnly = swapBrowserOnly(source)
		program, err = compileAs(form, swapped)
	}
	if err != nil {
		return nil, nil, syntaxError(source, err)
	}
	return program, browserOnly, nil
}

func compileAs(form inject.Form, source string) (*goja.Program, error) {
	return sandbox.CompileSource(bodyFile, "("+standIn+") => "+form.Body(source, "page, site"))
}

func syntaxError(source string, err error) error {
	message, where := err.Error(), ""
	if refusal, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		message = refusal.Message
		if refusal.File != nil {
			at := refusal.File.Position(refusal.Offset)
			where = place(source, at.Line, at.Column)
		}
	}
	if strings.Contains(message, "reserved word") && strings.Contains(where, "import") {
		message += ". The sandbox has no modules: `page` and `site` are globals, and import() works inside page.evaluate."
	}
	return fault.New(fault.ScriptError, "SyntaxError: %s%s", message, where)
}

var bodyFrame = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*at (?:.* \()?` + bodyFile + `:(\d+):(\d+)\(`)
})

// placeInStack points at the innermost frame that is in the body.
func placeInStack(source, stack string) string {
	for _, frame := range bodyFrame().FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(frame[1])
		column, _ := strconv.Atoi(frame[2])
		if line > 1 {
			return place(source, line, column)
		}
	}
	return ""
}

// place takes a position as goja gives it: in the wrapped body, and with a column that counts bytes.
func place(source string, line, column int) string {
	if lines := strings.Split(source, "\n"); line > 1 && line-2 < len(lines) {
		text := lines[line-2]
		column = utf8.RuneCountInString(text[:min(max(column-1, 0), len(text))]) + 1
	}
	return inject.Place(source, line-1, column)
}
