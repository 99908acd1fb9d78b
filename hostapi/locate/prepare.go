package locate

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	// framePatience is how long a frame in another process has to show that it is not stuck.
	framePatience = 4 * time.Second
	// stuckPatience is for one that failed to last time, so that a stuck advert does not slow each call as much.
	stuckPatience = time.Second
)

// Reach is a frame and those below it, sorted by whether they can be read.
type Reach struct {
	// Frames can be read. Each comes before its children.
	Frames []*page.Frame
	// Unreadable says why the others cannot. Their descendants are in neither list.
	Unreadable map[*page.Frame]error
	// Censuses has the latest of each frame that has given one.
	Censuses map[*page.Frame]Census
}

// ErrStuck is a frame that did not answer in time.
var ErrStuck = fault.New(fault.Timeout, "the frame is not responding. Try again, or reload the page.")

// Prepare tells the page scripts of the frame and all below it about closed shadow roots and child frames.
// Only a failure in the frame itself is an error.
func Prepare(ctx context.Context, frame *page.Frame) (Reach, error) {
	reach, err := Link(ctx, frame)
	if err == nil {
		_, err = reach.StartRootSearch().Finish(ctx)
	}
	return reach, err
}

// Link is Prepare without the search for closed shadow roots. It sends nothing for a frame without children.
func Link(ctx context.Context, frame *page.Frame) (Reach, error) {
	reach := Reach{Frames: []*page.Frame{frame}, Unreadable: map[*page.Frame]error{}, Censuses: map[*page.Frame]Census{}}
	// The list is taken first, so that every frame in it is linked.
	children := frame.Children()
	if err := frame.LinkChildren(ctx); err != nil {
		return reach, err
	}
	below, failures := make([]Reach, len(children)), make([]error, len(children))
	var group sync.WaitGroup
	for i, child := range children {
		group.Go(func() { below[i], failures[i] = linkChild(ctx, child) })
	}
	group.Wait()
	for i, child := range children {
		if failures[i] != nil {
			reach.Unreadable[child] = failures[i]
			continue
		}
		reach.Frames = append(reach.Frames, below[i].Frames...)
		maps.Copy(reach.Unreadable, below[i].Unreadable)
		maps.Copy(reach.Censuses, below[i].Censuses)
	}
	return reach, context.Cause(ctx)
}

func linkChild(ctx context.Context, frame *page.Frame) (Reach, error) {
	census, err := firstCensus(ctx, frame)
	if err != nil {
		return Reach{}, err
	}
	reach, err := Link(ctx, frame)
	reach.Censuses[frame] = census
	return reach, err
}

func firstCensus(ctx context.Context, frame *page.Frame) (census Census, err error) {
	err = UnlessStuck(ctx, frame, func(ctx context.Context) error { return frame.Call(ctx, "takeCensus", &census) })
	return census, err
}

// UnlessStuck asks a child frame something, and gives up with ErrStuck if it has a process of its own that does not answer.
func UnlessStuck(ctx context.Context, frame *page.Frame, ask func(context.Context) error) error {
	if frame.Session() == frame.Parent().Session() {
		return ask(ctx)
	}
	stuck, patience := &processOf(frame.Page(), frame.Session()).stuck, framePatience
	if stuck.Load() {
		patience = stuckPatience
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, ErrStuck)
	defer cancel()
	err := ask(ctx)
	stuck.Store(errors.Is(err, ErrStuck))
	return err
}
