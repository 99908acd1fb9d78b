package client

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/wire"
)

// maxLogBytes is the size past which the log is set aside when a hub starts.
const maxLogBytes = 4 << 20

// startHub runs `sitehand hub` apart from this process and waits for its word.
func startHub(ctx context.Context, home string) error {
	log, err := openLog(home)
	if err != nil {
		return fault.New(fault.BrowserUnavailable,
			"sitehand cannot keep its state: %w. Set SITEHAND_HOME to a folder that you can write to.", err)
	}
	defer log.Close()
	if err := spawn(ctx, home, log); err != nil {
		return fault.New(fault.BrowserUnavailable, "sitehand's hub did not start: %w. Its log is %s.", err, log.Name())
	}
	return nil
}

func openLog(home string) (*os.File, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	path := wire.LogPath(home)
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(path, path+".old") // a long log does no harm
	}
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
}

func spawn(ctx context.Context, home string, log *os.File) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	logStart, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	hub := exec.Command(program, "hub", "--home", home)
	hub.Dir, hub.Stderr, hub.SysProcAttr = home, log, detached()
	stdout, err := hub.StdoutPipe()
	if err != nil {
		return err
	}
	if err := hub.Start(); err != nil {
		return err
	}
	said := make(chan error, 1)
	go func() {
		line, _ := bufio.NewReader(stdout).ReadString('\n')
		if line = strings.TrimSpace(line); line == wire.Ready {
			said <- nil
			_ = hub.Wait() // only to reap it
			return
		}
		exit := hub.Wait()
		crash, _ := io.ReadAll(io.NewSectionReader(log, logStart, 1000))
		said <- errors.New(cmp.Or(line, strings.TrimSpace(string(crash)), fmt.Sprint(exit)))
	}()
	select {
	case err := <-said:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(hubTimeout):
		return errors.Join(fmt.Errorf("it said nothing for %v", hubTimeout), hub.Process.Kill())
	}
}
