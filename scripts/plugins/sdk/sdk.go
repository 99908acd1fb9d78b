// Package sdk is the guest side of sitehand's module ABI, which docs/abi.md specifies.
//
// A module is a main package that calls Rank or Serialize from init, built with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared
//
// The package also builds natively, so that a module's logic can be tested with Run or NewBundle.
package sdk

import (
	"errors"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// RankingStream is the name under which a rank module writes its result.
const RankingStream = "ranking"

var handler func(*record.Record, *Bundle) error

// Serialize makes this a module that adds files to a bundle.
func Serialize(serialize func(*record.Record, *Bundle) error) { handler = serialize }

// Rank makes this a module that gives selectors to the wanted elements.
func Rank(rank func(*record.Record) (*record.Ranking, error)) {
	handler = func(input *record.Record, out *Bundle) error {
		ranking, err := rank(input)
		if err != nil {
			return err
		}
		return out.write(RankingStream, ranking.AppendTo(record.AppendHeader(nil)))
	}
}

// Run is one call from the host.
func Run(message []byte, write func(name string, data []byte) error) error {
	if handler == nil {
		return errors.New("the module calls neither sdk.Rank nor sdk.Serialize from init")
	}
	decoded, err := record.Decode(message)
	if err != nil {
		return err
	}
	bundle := NewBundle(write)
	if err := handler(decoded, bundle); err != nil {
		return err
	}
	return bundle.Close()
}
