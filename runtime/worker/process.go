package worker

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/sitehand/sitehand/internal/build"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/inorder"
)

// process is a worker as its parent sees it.
type process struct {
	kind   *Kind
	cmd    *exec.Cmd
	conn   *conn
	stdout *os.File
	stderr head
	exited chan struct{}
	retire *time.Timer
}

// errReplaced is for the systems that can start a worker only by its file's name.
var errReplaced = fault.New(fault.BrowserUnavailable,
	"sitehand was installed again while its hub ran, and a hub works only with its own build. Run `sitehand stop`, which closes its pages, and try again.")

func start(kind *Kind) (*process, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{kind: kind, cmd: &exec.Cmd{Path: executable, Args: []string{executable, Command, kind.Name}}, exited: make(chan struct{})}
	p.cmd.Stderr = &p.stderr
	tieToParent(p.cmd)
	stdin, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Not StdoutPipe, which would drop what a worker wrote just before it died.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	p.cmd.Stdout = childEnd
	if err := p.cmd.Start(); err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	p.stdout, p.conn = stdout, newConn(stdout, stdin)
	go func() {
		_ = p.cmd.Wait() // death reads the state that this leaves
		close(p.exited)
	}()
	// Only now is it sure that the file was not replaced just before it was run.
	if p.cmd.Path == executable && build.Replaced() {
		p.kill()
		return nil, errReplaced
	}
	return p, nil
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // fails only if it has ended
	<-p.exited
	_ = p.stdout.Close()
}

// run returns the job's last frame. After an error the worker is of no further use.
func (p *process) run(ctx context.Context, request Request) (frame, error) {
	spare := context.AfterFunc(ctx, p.kill)
	defer spare()
	var calls sync.WaitGroup
	defer calls.Wait()
	callCtx, endCalls := context.WithCancel(ctx)
	defer endCalls()

	p.conn.send(frame{typ: frameJob, data: request.Input})
	for {
		f, err := p.conn.receive()
		switch {
		case ctx.Err() != nil:
			return frame{}, context.Cause(ctx)
		case err != nil:
			return frame{}, p.death()
		case f.typ == frameOutput:
			if err := request.Output(f.name, f.data); err != nil {
				return frame{}, err
			}
		case f.typ == frameCall:
			calls.Add(1)
			inorder.Go(callCtx, func(ctx context.Context) {
				defer calls.Done()
				result, err := request.Host(ctx, f.name, f.data)
				p.conn.send(outcomeFrame(frameAnswer, f.id, result, err))
			})
		case spare():
			return f, nil
		default:
			return frame{}, context.Cause(ctx)
		}
	}
}

// death says why the worker ended in the middle of a job.
func (p *process) death() error {
	p.kill()
	said := string(p.stderr)
	switch {
	case strings.Contains(said, outOfMemory):
		return fault.New(fault.Limit, "the %s needed more than its %d MB of memory. Handle less data at once.", p.kind.Name, p.kind.MemoryLimit>>20)
	case strings.Contains(said, "stack overflow"):
		return fault.New(fault.Limit, "the %s ran out of stack. End the recursion, or flatten the data.", p.kind.Name)
	}
	firstLine, _, _ := strings.Cut(said, "\n")
	return fault.New(fault.ScriptError, "the %s ended its process (%s). Check what it had done before running it again.",
		p.kind.Name, strings.TrimSpace(p.cmd.ProcessState.String()+" "+firstLine))
}

// head keeps the start of what is written to it, which is where Go says why it died.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	const kept = 1024
	*h = append(*h, data[:min(len(data), kept-len(*h))]...)
	return len(data), nil
}
