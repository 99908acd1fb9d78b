package sdk

import (
	"errors"
	"runtime/debug"
	"unsafe"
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
	if err := Run(unsafe.Slice((*byte)(message), size), write); err != nil {
		hostFail(err.Error())
		return statusFailed
	}
	return statusOK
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
