package main

import (
	"github.com/spf13/pflag"

	"github.com/sitehand/sitehand/runtime/config"
)

// settingValue keeps a flag's text, for config to parse as it parses a variable's.
type settingValue struct{ text, kind string }

func (v *settingValue) String() string { return v.text }

func (v *settingValue) Type() string { return v.kind }

func (v *settingValue) Set(text string) error {
	v.text = text
	return nil
}

func settingFlag(key config.Key) *pflag.Flag {
	if key.IsSwitch {
		return &pflag.Flag{Name: key.Flag(), Usage: key.Help, Value: &settingValue{kind: "bool"}, NoOptDefVal: "true"}
	}
	return &pflag.Flag{Name: key.Flag(), Usage: key.Help, Value: &settingValue{kind: "value"}}
}
