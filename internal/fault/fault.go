// Package fault gives every failure one of the codes that callers branch on.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Code is the word that starts a failure's text.
type Code string

// The codes of the contract.
const (
	InvalidArgument    Code = "INVALID_ARGUMENT"
	PageNotFound       Code = "PAGE_NOT_FOUND"
	PageForeignSession Code = "PAGE_FOREIGN_SESSION"
	ElementNotFound    Code = "ELEMENT_NOT_FOUND"
	StaleRef           Code = "STALE_REF"
	Ambiguous          Code = "AMBIGUOUS"
	NotActionable      Code = "NOT_ACTIONABLE"
	DialogOpen         Code = "DIALOG_OPEN"
	NavigationFailed   Code = "NAVIGATION_FAILED"
	Timeout            Code = "TIMEOUT"
	Limit              Code = "LIMIT"
	Denied             Code = "DENIED"
	ScriptError        Code = "SCRIPT_ERROR"
	PluginError        Code = "PLUGIN_ERROR"
	Paused             Code = "PAUSED"
	BrowserUnavailable Code = "BROWSER_UNAVAILABLE"
)

// Error is a failure whose message names its cause and says what to do next.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	cause   error
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

func (e *Error) Unwrap() error { return e.cause }

// New formats a failure as fmt.Errorf does, %w included.
func New(code Code, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: err}
}

// From returns the failure inside err, which must not be nil.
// An error without a code is a deadline, a cancellation or the browser's own refusal.
func From(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Timeout, "the call passed its deadline. Check the page with a snapshot before trying again.", err}
	case errors.Is(err, context.Canceled):
		return &Error{Timeout, "the call was cancelled before it finished.", err}
	}
	return &Error{BrowserUnavailable, err.Error() + ". Check the page with a snapshot, or run `sitehand doctor`.", err}
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	coded, ok := errors.AsType[*Error](err)
	return ok && coded.Code == code
}
