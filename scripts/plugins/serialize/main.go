// Command serialize is the wasm module that renders a bundle's text files from a ranked record.
package main

import (
	"errors"

	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
	"github.com/sitehand/sitehand/scripts/plugins/serialize/api"
	"github.com/sitehand/sitehand/scripts/plugins/serialize/pagefiles"
	"github.com/sitehand/sitehand/scripts/plugins/serialize/selectorsmd"
)

func init() { sdk.Serialize(serialize) }

func main() {}

func serialize(r *record.Record, bundle *sdk.Bundle) error {
	if r.Ranking == nil {
		return errors.New("the record has no ranking")
	}
	pagefiles.WriteDOMHTML(bundle.Create("dom.html"), r)
	pagefiles.WriteDOMJSON(bundle.Create("dom.json"), r)
	pagefiles.WriteStyles(bundle.Create("styles.json"), r)
	selectorsmd.Write(bundle.Create("selectors.md"), r)
	if err := api.Write(bundle, r); err != nil {
		return err
	}
	// These two list the gaps, to which the others may have added.
	pagefiles.WriteReadme(bundle.Create("README.md"), r)
	pagefiles.WriteMeta(bundle.Create("meta.json"), r)
	return nil
}
