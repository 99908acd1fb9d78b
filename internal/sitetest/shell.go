package sitetest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
)

// Shell is a user's working directory and environment.
type Shell struct {
	Workspace string

	t   testing.TB
	env []string
}

// Output is what a command printed, and its exit code.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// NewShell returns a shell in an empty workspace. Each of env reads NAME=value; an empty value unsets a setting.
// Without them, the browser is headless and resolves loopback only, and results have fields.
func NewShell(t testing.TB, env ...string) *Shell {
	t.Helper()
	workspace, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return &Shell{Workspace: workspace, t: t, env: environment(slices.Concat(modeEnvironment(env), env))}
}

func environment(extra []string) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "SITEHAND_") })
	return slices.Concat(inherited, []string{
		"SITEHAND_HOME=" + sharedHome(),
		"SITEHAND_EXECUTABLE=" + browsertest.Executable(),
		"SITEHAND_HEADLESS=1",
		"SITEHAND_STRUCTURED=1",
		"SITEHAND_PORT=0",
		"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(scratch, "race"),
	}, extra)
}

// Command prepares `sitehand args...`, for a test that feeds it input or lets it run.
func (s *Shell) Command(args ...string) *exec.Cmd {
	command := exec.Command(Binary(), args...)
	command.Dir, command.Env = s.Workspace, append(slices.Clone(s.env), "PWD="+s.Workspace)
	return command
}

// CLI runs `sitehand args...` to its end. Commands share a session, which is not that of an MCP client.
func (s *Shell) CLI(args ...string) Output {
	s.t.Helper()
	return s.Run(s.Command(args...))
}

// Run runs a prepared command to its end.
func (s *Shell) Run(command *exec.Cmd) Output {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		s.t.Fatal(err)
	}
	return Output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// WriteFile saves a file in the workspace and returns its path.
func (s *Shell) WriteFile(name, text string) string {
	s.t.Helper()
	path := filepath.Join(s.Workspace, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		s.t.Fatal(err)
	}
	return path
}
