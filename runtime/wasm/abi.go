package wasm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// The names and statuses of docs/abi.md.
const (
	hostModule  = "sitehand_v1"
	allocExport = hostModule + "_alloc"
	runExport   = hostModule + "_run"

	statusOK         = 0
	statusBadPointer = 2
	statusRefused    = 3

	maxName    = 1024
	maxMessage = 500
)

func checkExports(compiled wazero.CompiledModule) error {
	exports := compiled.ExportedFunctions()
	for name := range exports {
		if exports[runExport] == nil && strings.HasPrefix(name, "sitehand_v") && strings.HasSuffix(name, "_run") {
			return fmt.Errorf("is built for another ABI version: it exports %.40s, and this sitehand calls %s", name, runExport)
		}
	}
	i32 := []api.ValueType{api.ValueTypeI32, api.ValueTypeI32}
	for i, name := range []string{allocExport, runExport} {
		export := exports[name]
		if export == nil {
			return fmt.Errorf("does not export %s", name)
		}
		if !slices.Equal(export.ParamTypes(), i32[:i+1]) || !slices.Equal(export.ResultTypes(), i32[:1]) {
			return fmt.Errorf("exports %s with the wrong signature", name)
		}
	}
	if compiled.ExportedMemories()["memory"] == nil {
		return errors.New("does not export its memory")
	}
	return nil
}

func exportHost(ctx context.Context, runtime wazero.Runtime) error {
	_, err := runtime.NewHostModuleBuilder(hostModule).
		NewFunctionBuilder().WithFunc(hostWrite).Export("write").
		NewFunctionBuilder().WithFunc(hostFail).Export("fail").
		Instantiate(ctx)
	return err
}

// instance is a started module, good for one call.
type instance struct {
	module api.Module
	memory memory
	stderr firstLine

	emit    func(name string, data []byte)
	written int
	// problem is the first misuse of the ABI, or the module's own word on why it failed.
	problem error
}

type instanceKey struct{}

func start(ctx context.Context, runtime wazero.Runtime, compiled wazero.CompiledModule) (*instance, error) {
	guest := &instance{}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").WithStderr(&guest.stderr)
	ctx = experimental.WithMemoryAllocator(context.WithValue(ctx, instanceKey{}, guest), &guest.memory)
	var err error
	if guest.module, err = runtime.InstantiateModule(ctx, compiled, config); err != nil {
		return nil, fmt.Errorf("cannot start: %w", guest.explain(err))
	}
	return guest, nil
}

func (g *instance) close(ctx context.Context) {
	_ = g.module.Close(ctx) // only open files can fail to close, and a guest has none
}

func (g *instance) run(ctx context.Context, message []byte, emit func(string, []byte)) error {
	ctx = context.WithValue(ctx, instanceKey{}, g)
	address, err := g.call(ctx, allocExport, uint64(len(message)))
	if err != nil {
		return err
	}
	if !g.module.Memory().Write(address, message) {
		return fmt.Errorf("returned a bad pointer from %s", allocExport)
	}
	g.emit = emit
	status, err := g.call(ctx, runExport, uint64(address), uint64(len(message)))
	switch {
	case err != nil:
		return err
	case g.problem != nil:
		return g.problem
	case status != statusOK:
		return fmt.Errorf("failed with status %d", status)
	}
	return nil
}

func (g *instance) call(ctx context.Context, export string, params ...uint64) (uint32, error) {
	results, err := g.module.ExportedFunction(export).Call(ctx, params...)
	if err != nil {
		return 0, fmt.Errorf("crashed: %w", g.explain(err))
	}
	return api.DecodeU32(results[0]), nil
}

// explain prefers the guest's last words to the trap that followed them.
func (g *instance) explain(trap error) error {
	cause, _, _ := strings.Cut(trap.Error(), "\n")
	switch said := g.stderr.String(); {
	case strings.Contains(said, "out of memory") || g.memory.nearlyFull():
		return fmt.Errorf("it ran out of its %d MB of memory", maxMemory>>20)
	case said != "":
		return errors.New(said)
	case g.problem != nil:
		return g.problem
	}
	return errors.New(cause)
}

func (g *instance) refuse(status uint32, problem error) uint32 {
	if g.problem == nil {
		g.problem = problem
	}
	return status
}

func hostWrite(ctx context.Context, module api.Module, nameAt, nameSize, dataAt, dataSize uint32) uint32 {
	g := ctx.Value(instanceKey{}).(*instance)
	name, nameOK := module.Memory().Read(nameAt, nameSize)
	data, dataOK := module.Memory().Read(dataAt, dataSize)
	switch g.written += len(data); {
	case !nameOK || !dataOK:
		return g.refuse(statusBadPointer, errors.New("passed a bad pointer to write"))
	case g.emit == nil:
		return g.refuse(statusRefused, fmt.Errorf("called write outside %s", runExport))
	case len(name) > maxName:
		return g.refuse(statusRefused, fmt.Errorf("wrote to a name of more than %d bytes", maxName))
	case g.written > maxOutput:
		return g.refuse(statusRefused, fmt.Errorf("wrote more than %d MB", maxOutput>>20))
	}
	g.emit(string(name), data)
	return statusOK
}

func hostFail(ctx context.Context, module api.Module, at, size uint32) uint32 {
	g := ctx.Value(instanceKey{}).(*instance)
	message, ok := module.Memory().Read(at, min(size, maxMessage))
	if !ok {
		return g.refuse(statusBadPointer, errors.New("passed a bad pointer to fail"))
	}
	return g.refuse(statusOK, fmt.Errorf("failed: %s", strings.ToValidUTF8(string(message), "")))
}

// firstLine keeps the start of what a guest prints, which is where a panic says its cause.
type firstLine []byte

func (l *firstLine) Write(data []byte) (int, error) {
	*l = append(*l, data[:min(len(data), maxMessage-len(*l))]...)
	return len(data), nil
}

func (l *firstLine) String() string {
	line, _, _ := strings.Cut(string(*l), "\n")
	return strings.ToValidUTF8(line, "")
}
