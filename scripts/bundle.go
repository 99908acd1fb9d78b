package scripts

import "strings"

// Bundle returns an embedded module and those it needs as one strict function body.
func Bundle(entry string) (string, error) {
	modules, err := Link(Files, entry)
	var source strings.Builder
	for _, module := range modules {
		source.WriteString(module.Source)
	}
	return source.String(), err
}
