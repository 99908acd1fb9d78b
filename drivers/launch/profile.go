package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"

	"github.com/sitehand/sitehand/internal/fault"
)

// profile is a user data directory, and a scratch folder that ends with the browser.
type profile struct {
	data    string
	scratch string
	lock    *flock.Flock
}

// ScratchRoot is where temporary profiles and unfinished downloads live.
func ScratchRoot(home string) string { return filepath.Join(home, "tmp") }

// openProfile prepares the named profile, or a temporary one when the name is empty.
func openProfile(home, name string) (*profile, error) {
	p := &profile{}
	if name != "" {
		if err := p.lockNamed(home, name); err != nil {
			return nil, err
		}
	}
	err := os.MkdirAll(ScratchRoot(home), 0o700)
	if err == nil {
		p.scratch, err = os.MkdirTemp(ScratchRoot(home), "browser-")
	}
	if err != nil {
		p.release()
		return nil, unwritableHome(err)
	}
	if name == "" {
		p.data = filepath.Join(p.scratch, "profile")
	}
	return p, nil
}

// lockNamed takes a lock that the system drops when its holder dies, so it is never stale.
func (p *profile) lockNamed(home, name string) error {
	if !regexp.MustCompile(`^[\pL\pN][\pL\pN ._-]{0,63}$`).MatchString(name) {
		return fault.New(fault.InvalidArgument,
			"the profile name %q is not usable. Use up to 64 letters, digits, spaces, dots, dashes and underscores.", name)
	}
	p.data = filepath.Join(home, "profiles", strings.ToLower(name))
	if err := os.MkdirAll(p.data, 0o700); err != nil {
		return unwritableHome(err)
	}
	lock, holderFile := flock.New(filepath.Join(p.data, "sitehand.lock")), filepath.Join(p.data, "sitehand.holder")
	locked, err := lock.TryLock()
	if err != nil {
		return unwritableHome(err)
	}
	holder, held := chromeHolder(p.data)
	if !locked {
		recorded, _ := os.ReadFile(holderFile) // the refusal stands without a name
		holder, held = string(recorded), true
	}
	if held {
		_ = lock.Close()
		return fault.New(fault.BrowserUnavailable, "the profile %q is in use by %s. Close that, or choose another profile.", name, holder)
	}
	p.lock = lock
	if err := os.WriteFile(holderFile, fmt.Appendf(nil, "sitehand (process %d)", os.Getpid()), 0o600); err != nil {
		p.release()
		return unwritableHome(err)
	}
	return nil
}

// release is best effort: the next hub sweeps what stays.
func (p *profile) release() {
	if p.scratch != "" {
		_ = os.RemoveAll(p.scratch)
	}
	if p.lock != nil {
		_ = p.lock.Close()
	}
}

func unwritableHome(err error) error {
	return fault.New(fault.BrowserUnavailable,
		"the browser's profile cannot be written (%w). Free some space, or set SITEHAND_HOME to a writable folder.", err)
}
