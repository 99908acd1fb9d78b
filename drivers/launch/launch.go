// Package launch finds a Chrome, Edge or Chromium, starts it, and owns it until its files are gone.
package launch

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/attach"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	// flushTimeout is how long a named profile gets to write its cookies before the browser is killed.
	flushTimeout = 10 * time.Second
	// frozenPatience, twice over, is how long a browser may say nothing while it is asked, even on a starved machine.
	frozenPatience = 15 * time.Second
)

// Options say what to start.
type Options struct {
	Executable string
	Headless   bool
	// Home holds the profiles.
	Home string
	// Profile names a profile that is kept. Without one each session has its own cookies, which are not.
	Profile string
	// Env is the browser's environment; nil means this process's.
	Env Env
	// Flags are added to the browser's command line.
	Flags []string
}

// Browser is a browser process. It exits when its pipe closes, so it cannot outlive sitehand.
type Browser struct {
	*attach.Browser
	process *os.Process
	// kill ends the process group once only, as its number may be reused afterwards.
	kill func()
	// cookies is nil unless the profile is kept.
	cookies *cookieKeeper
	gone    chan struct{}
}

// Start launches a browser and waits for its first answer.
func Start(ctx context.Context, options Options) (*Browser, error) {
	profile, err := openProfile(options.Home, options.Profile)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(options.Executable, flags(options, profile.data)...)
	output := &tail{}
	cmd.Env, cmd.Stderr, cmd.WaitDelay = options.Env, output, time.Second
	transport, err := startOnPipe(cmd)
	if err != nil {
		profile.release()
		return nil, fault.New(fault.BrowserUnavailable,
			"%s could not be started (%w). Run `sitehand doctor`, or set SITEHAND_EXECUTABLE.", options.Executable, err)
	}
	conn := cdp.NewConn(transport)
	kept := options.Profile != ""
	b := &Browser{process: cmd.Process, gone: make(chan struct{})}
	b.kill = sync.OnceFunc(func() { killTree(cmd.Process) })
	go func() {
		_ = cmd.Wait() // the state is reported below
		b.kill()
		conn.Close(fault.New(fault.BrowserUnavailable,
			"the browser ended (%s). Open the page again: the next call starts a new one.", cmd.ProcessState))
		profile.release()
		close(b.gone)
	}()
	b.Browser, err = attach.New(ctx, conn, attach.Options{
		Info:        drivers.Info{Kind: "launched", Endpoint: options.Executable, Exclusive: true, Scarce: kept},
		Isolate:     !kept,
		DownloadDir: filepath.Join(profile.scratch, "downloads"),
	})
	if err != nil {
		b.awaitExit(0)
		if errors.Is(err, attach.ErrTooOld) {
			return nil, err
		}
		return nil, fault.New(fault.BrowserUnavailable,
			"%s did not start as a browser. Run `sitehand doctor`, or set SITEHAND_EXECUTABLE. It printed: %q",
			options.Executable, strings.TrimSpace(output.text))
	}
	if kept {
		b.cookies = &cookieKeeper{browser: b.Browser}
		if !options.Headless {
			go b.cookies.watchWindows()
		}
	}
	conn.CloseWhenSilent(frozenPatience)
	conn.Root().AfterEnd(func() { b.awaitExit(flushTimeout) })
	return b, nil
}

// PID is the browser's process id.
func (b *Browser) PID() int { return b.process.Pid }

// CloseTab implements drivers.Browser.
func (b *Browser) CloseTab(ctx context.Context, tabID string) error {
	if b.cookies != nil {
		b.cookies.beforeClosing(ctx, tabID)
	}
	return b.Browser.CloseTab(ctx, tabID)
}

// Close ends the browser and returns once its temporary files are gone.
func (b *Browser) Close() {
	if b.cookies != nil {
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		b.cookies.beforeQuitting(ctx)
		cdp.Start(b.Root(), browser.Close, cdp.Empty{})
		select {
		case <-b.gone:
		case <-ctx.Done():
		}
	}
	b.Browser.Close()
	b.awaitExit(0)
}

// awaitExit kills a browser that outstays its connection, as a frozen one does.
func (b *Browser) awaitExit(patience time.Duration) {
	select {
	case <-b.gone:
	case <-time.After(patience):
		b.kill()
		<-b.gone
	}
}

// startOnPipe starts cmd with a pipe each way.
func startOnPipe(cmd *exec.Cmd) (cdp.Transport, error) {
	browserReads, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer browserReads.Close()
	replies, browserWrites, err := os.Pipe()
	if err != nil {
		_ = commands.Close()
		return nil, err
	}
	defer browserWrites.Close()
	transport := cdp.Pipe(commands, replies)
	if err = passPipes(cmd, browserReads, browserWrites); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		_ = transport.Close()
		return nil, err
	}
	return transport, nil
}

// tail keeps the end of the browser's output, where it says why it stopped.
type tail struct{ text string }

func (t *tail) Write(data []byte) (int, error) {
	t.text += string(data)
	t.text = t.text[max(0, len(t.text)-600):]
	return len(data), nil
}
