// Command toollist writes the built-in tools' definitions, which the DSH plugin offers until sitehand answers.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/sitehand/sitehand/runtime/registry"
)

func main() {
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	tools := registry.Builtin()
	list, separator := []byte{}, "[\n"
	for _, definition := range tools.Definitions(nil) {
		line, err := json.Marshal(definition)
		if err != nil {
			return err
		}
		list, separator = append(append(list, separator...), line...), ",\n"
	}
	return os.WriteFile(path, append(list, "\n]\n"...), 0o644) //nolint:gosec // it is source
}
