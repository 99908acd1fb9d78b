package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/runtime/registry"
)

// completeCall offers the tools' names, and after one, its keys.
func (a *app) completeCall(command *cobra.Command, args []string, typed string) (words []string, _ cobra.ShellCompDirective) {
	tools, err := a.tools(command.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	offer := func(word string) {
		if strings.HasPrefix(word, typed) {
			words = append(words, word)
		}
	}
	if len(args) == 0 {
		for _, tool := range tools {
			offer(tool.Name)
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
	if tool, err := registry.FindDefinition(tools, args[0]); err == nil {
		parameters, _ := tool.Parameters() // a schema that cannot be read has none to offer
		for _, parameter := range parameters {
			offer(parameter.Name + "=")
		}
	}
	return words, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}
