// Command guest is a module that behaves as the page's title tells it to.
package main

import (
	"errors"
	"os"
	"strconv"

	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

var (
	calls int
	hoard [][]byte
)

//go:wasmimport sitehand_v1 write
func write(nameAt, nameSize, dataAt, dataSize uint32) uint32

func init() {
	sdk.Serialize(func(r *record.Record, bundle *sdk.Bundle) error {
		switch r.Meta.Title {
		case "refuse":
			return errors.New("not today")
		case "panic":
			panic("a bug of its own")
		case "exit":
			os.Exit(0)
		case "bad pointer":
			write(0, 1, 1<<32-8, 64)
		case "loop":
			bundle.Create("started")
			bundle.Create("never")
			for {
			}
		case "hoard":
			for {
				hoard = append(hoard, make([]byte, 200<<20))
			}
		}
		calls++
		_, err := os.ReadDir("/")
		bundle.Create("facts").Raw("calls " + strconv.Itoa(calls) + ", variables " + strconv.Itoa(len(os.Environ())) + ", files ").Bool(err == nil)
		return nil
	})
}

func main() {}
