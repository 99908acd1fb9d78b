package sdk

import (
	"errors"
	"runtime/debug"
	"unsafe"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// Statuses of run and write.
const (
	statusOK     = 0
	statusFailed = 1
)

// collectAbove is the heap size below which the collector stays off. An instance serves one call,
// and collecting in wasm costs far more than the memory it would save.
const collectAbove = 320 << 20

var input []byte

//go:wasmexport sitehand_v1_alloc
func alloc(size uint32) unsafe.Pointer {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(collectAbove)
	input = make([]byte, size)
	return unsafe.Pointer(unsafe.SliceData(input))
}

//go:wasmexport sitehand_v1_run
func run(message unsafe.Pointer, size uint32) uint32 {
	if err := handle(unsafe.Slice((*byte)(message), size)); err != nil {
		hostFail(err.Error())
		return statusFailed
	}
	return statusOK
}

func handle(message []byte) error {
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

func write(name string, data []byte) error {
	if hostWrite(name, unsafe.Pointer(unsafe.SliceData(data)), uint32(len(data))) != statusOK {
		return errors.New("the host refused to write " + name)
	}
	return nil
}

//go:wasmimport sitehand_v1 write
func hostWrite(name string, data unsafe.Pointer, size uint32) uint32

//go:wasmimport sitehand_v1 fail
func hostFail(message string) uint32
