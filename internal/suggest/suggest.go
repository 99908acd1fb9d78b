// Package suggest finds the name that a mistyped one was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName bounds the work: nothing longer is a slip of the hand.
const longestName = 64

// Fold drops what differs between camelCase, kebab-case and SNAKE_CASE.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// Nearest returns the choice that typed is a slip of, or nothing.
func Nearest(typed string, choices []string) string {
	typed = Fold(typed[:min(len(typed), longestName)])
	nearest, distance := "", 1+min(2, len(typed)/3)
	for _, choice := range choices {
		if d := levenshtein.ComputeDistance(typed, Fold(choice)); d < distance {
			nearest, distance = choice, d
		}
	}
	return nearest
}

// Instead returns a sentence that names the nearest choice, or all of them if none is near.
func Instead(typed string, choices []string) string {
	if len(choices) == 0 {
		return "Leave it out."
	}
	if nearest := Nearest(typed, choices); nearest != "" {
		return "Did you mean " + nearest + "?"
	}
	return "Choose from " + strings.Join(choices, ", ") + "."
}
