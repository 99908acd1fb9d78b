package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
)

// ServeIfAsked makes this process a worker if it was started as one, and then does not return.
// A test binary that runs jobs calls it first in TestMain.
func ServeIfAsked() {
	if len(os.Args) == 3 && os.Args[1] == Command {
		Serve(os.Args[2])
	}
}

// Serve runs jobs of the named kind from standard input, and ends the process when that closes.
func Serve(name string) {
	registered, ok := kinds.Load(name)
	if !ok {
		die(fmt.Sprintf("there is no job kind %q", name))
	}
	kind := registered.(*Kind)
	// A reader that blocked its thread would make the job that it has just read wait for another one.
	_ = syscall.SetNonblock(syscall.Stdin, true) // it is only slower without
	s := &server{conn: newConn(os.NewFile(uintptr(syscall.Stdin), "jobs"), os.Stdout), jobs: make(chan []byte, 1)}
	go s.read()
	watchdog := limitMemory(kind.MemoryLimit)
	for {
		handle := kind.Prepare()
		job := &Job{Input: <-s.jobs, server: s}
		watchdog.during(func() {
			result, err := handle(job)
			job.send(outcomeFrame(frameDone, 0, result, err))
		})
	}
}

func die(reason string) {
	fmt.Fprintln(os.Stderr, reason)
	os.Exit(1)
}

type server struct {
	conn    *conn
	jobs    chan []byte
	waiting sync.Map // call id to chan frame
	lastID  atomic.Uint32
}

func (s *server) read() {
	for {
		f, err := s.conn.receive()
		if err != nil {
			os.Exit(0)
		}
		if f.typ == frameJob {
			s.jobs <- f.data
		} else if answer, ok := s.waiting.Load(f.id); ok {
			answer.(chan frame) <- f
		}
	}
}

// Job is a job as its handler sees it. Its methods are safe for concurrent use.
type Job struct {
	Input []byte

	server *server
	mu     sync.Mutex
	done   bool
}

// Emit sends data to the caller's Output. It arrives even if the worker is killed next.
func (j *Job) Emit(name string, data []byte) {
	j.send(frame{typ: frameOutput, name: name, data: data})
}

// Call asks the caller's Host.
func (j *Job) Call(ctx context.Context, method string, args json.RawMessage) (json.RawMessage, error) {
	id, answer := j.server.lastID.Add(1), make(chan frame, 1)
	j.server.waiting.Store(id, answer)
	defer j.server.waiting.Delete(id)
	j.send(frame{frameCall, id, method, args})
	select {
	case f := <-answer:
		return f.outcome()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// send drops what a straggler sends after the job's end, which the next job's caller would read.
func (j *Job) send(f frame) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.done {
		j.done = f.typ == frameDone
		j.server.conn.send(f)
	}
}
