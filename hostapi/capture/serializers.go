package capture

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins"
)

const (
	maxPluginFiles    = 200
	maxPluginNameSize = 120
)

// runSerializers keeps the files of each of the user's modules that succeeds, and none of one that fails.
func (c *capturing) runSerializers(ctx context.Context) error {
	for _, module := range c.options.Serializers {
		if err := c.survive(ctx, c.runSerializer(ctx, module)); err != nil {
			return err
		}
	}
	return nil
}

func (c *capturing) runSerializer(ctx context.Context, module plugins.Module) error {
	taken := slices.Concat(textFiles(), c.Meta.Files, []string{screenshotFile, "bodies"})
	files := map[string][]byte{}
	var names []string
	err := c.source.run(ctx, module, c.message(), func(name string, data []byte) error {
		if _, known := files[name]; !known {
			switch {
			case !isPortableName(name):
				return module.Failure("wrote to %q, which is not a plain name inside the bundle", name)
			case slices.ContainsFunc(taken, func(other string) bool { return collide(name, other) }):
				return module.Failure("wrote to %q, a name that the bundle already uses", name)
			case len(names) == maxPluginFiles:
				return module.Failure("wrote more than %d files", maxPluginFiles)
			}
			taken, names = append(taken, name), append(names, name)
		}
		files[name] = append(files[name], data...)
		return nil
	})
	if err != nil {
		return err
	}
	for _, name := range names {
		c.addFile(name, files[name])
	}
	return nil
}

// isPortableName accepts a relative path that means the same on every system, and has no hidden part.
func isPortableName(name string) bool {
	padded := "/" + name + "/"
	return len(name) <= maxPluginNameSize && fs.ValidPath(name) && filepath.IsLocal(name) &&
		strings.Trim(name, nameChars+"/") == "" && !strings.Contains(padded, "/.") && !strings.Contains(padded, "./")
}

// collide reports whether two paths are one, or one lies in the other, on a disk that ignores case.
func collide(a, b string) bool {
	a, b = strings.ToLower(a)+"/", strings.ToLower(b)+"/"
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
