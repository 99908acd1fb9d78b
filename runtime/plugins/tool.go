package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/registry"
	"github.com/sitehand/sitehand/runtime/script"
)

// maxDeclarationBytes bounds what a tool adds to the context of every model.
const maxDeclarationBytes = 16 << 10

// declare loads a tool in a worker, and checks what it says of itself.
func declare(ctx context.Context, source *folder, entry string) (name string, declaration json.RawMessage, err error) {
	modules, err := registry.Modules(source, entry)
	if err != nil {
		return "", nil, err
	}
	if declaration, err = script.NewTool(modules).Declare(ctx); err != nil {
		return "", nil, fmt.Errorf("%s does not load: %s\nA tool's file has `export default { ... }` at the start of a line, "+
			"and imports only its own plugin's files, as in `import { a } from \"./x.js\";`.", entry, wordsOf(err))
	}
	tool, err := registry.NewTool(declaration, nil)
	switch {
	case err != nil:
	case tool.TimeoutMs > script.MaxTimeoutMs:
		err = fmt.Errorf("timeoutMs is above %d", script.MaxTimeoutMs)
	case len(declaration) > maxDeclarationBytes:
		err = fmt.Errorf("its description and input are larger than %d KB", maxDeclarationBytes>>10)
	default:
		return tool.Name, declaration, nil
	}
	return "", nil, fmt.Errorf("%s: %w. Mend its default export.", entry, err)
}

func (r *receipt) makeTools() (err error) {
	r.tools = make([]*registry.Tool, len(r.Declarations))
	for i := 0; i < len(r.tools) && err == nil; i++ {
		r.tools[i], err = r.tool(i)
	}
	return err
}

// tool makes the plugin's tool i. Its code is read at its first call.
func (r *receipt) tool(i int) (tool *registry.Tool, err error) {
	link := sync.OnceValues(func() (script.Tool, error) {
		modules, err := registry.Modules(os.DirFS(filepath.Join(r.dir, filesFolder)), r.Provides.Tools[i])
		return script.NewTool(modules), err
	})
	grants := &rememberingGrants{Manifest: &r.Manifest}
	tool, err = registry.NewTool(r.Declarations[i], func(ctx context.Context, call *hostapi.Call, args, withFields json.RawMessage) (json.RawMessage, error) {
		code, err := link()
		if err != nil {
			return nil, failure(r.Name, fmt.Errorf("%w. Add it again.", err))
		}
		timeoutMs := max(tool.TimeoutMs, call.Session.Settings().TimeoutMs)
		result, err := code.Run(ctx, call, grants, args, withFields, timeoutMs)
		if err != nil && !errors.Is(ctx.Err(), context.Canceled) && isOwnFault(err) {
			err = failure(r.Name, fmt.Errorf("%s failed: %w", tool.Name, err))
		}
		return result, err
	})
	return tool, err
}

// isOwnFault tells a bug, an endless loop or runaway memory from a refusal of the page's, which keeps its code.
func isOwnFault(err error) bool {
	return fault.Is(err, fault.ScriptError) || fault.Is(err, fault.Limit) || script.IsOverdue(err)
}
