package grid

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sitehand/sitehand/drivers/attach"
	"github.com/sitehand/sitehand/internal/fault"
)

// statusEvery is how often a full Grid is asked again. It has no way to say that a slot is free.
const statusEvery = 250 * time.Millisecond

const maxReplyBytes = 32 << 20

// server is a Grid's WebDriver endpoint. It prints without its credentials.
type server struct{ address *url.URL }

func newServer(address *url.URL) server {
	plain := *address
	plain.Scheme = strings.Replace(plain.Scheme, "ws", "http", 1)
	return server{&plain}
}

func (s server) String() string { return attach.Shown(s.address) }

var errNoSession = errors.New("the session has ended")

// send makes a WebDriver request, and decodes the reply's value into out.
func (s server) send(ctx context.Context, method string, body, out any, path ...string) error {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, s.address.JoinPath(path...).String(), &payload)
	if err != nil {
		return attach.WithoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return attach.WithoutURL(err)
	}
	defer response.Body.Close()
	var refusal struct{ Error, Message string }
	if response.StatusCode != http.StatusOK {
		out = &refusal
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(&struct{ Value any }{out})
	switch firstLine, _, _ := strings.Cut(refusal.Message, "\n"); {
	case refusal.Error == "invalid session id":
		return errNoSession
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("it answered %s %.300s", response.Status, firstLine)
	}
	return err
}

type status struct {
	Nodes []struct {
		Availability string
		MaxSessions  int
		Slots        []struct {
			Session    *struct{}
			Stereotype struct{ BrowserName string }
		}
	}
}

// freeBrowser names a usable browser that has a free slot beyond those spoken for, and says whether there is any at all.
func (s status) freeBrowser(spokenFor int) (name string, offered bool) {
	for _, node := range s.Nodes {
		room, free := node.MaxSessions, []string{}
		for _, slot := range node.Slots {
			usable := optionsKey[slot.Stereotype.BrowserName] != ""
			offered = offered || usable
			if slot.Session != nil {
				room--
			} else if usable {
				free = append(free, slot.Stereotype.BrowserName)
			}
		}
		if node.Availability != "UP" {
			continue
		}
		if spokenFor -= max(0, min(room, len(free))); spokenFor < 0 {
			return free[0], true
		}
	}
	return "", offered
}

func (s server) awaitFreeSlot(ctx context.Context, starting *atomic.Int32) (browserName string, err error) {
	for answered := false; ; answered = true {
		var now status
		spokenFor := int(starting.Load())
		if err := s.send(ctx, http.MethodGet, nil, &now, "status"); err != nil {
			if answered && ctx.Err() != nil {
				return "", s.full()
			}
			return "", fault.New(fault.BrowserUnavailable, "no Selenium Grid answers at %s (%w). Start it, or correct the grid setting.", s, err)
		}
		name, offered := now.freeBrowser(spokenFor)
		switch {
		case name != "":
			return name, nil
		case now.Nodes == nil:
			return "chrome", nil // it keeps its nodes to itself, so its queue has to decide
		case !offered && len(now.Nodes) > 0:
			return "", fault.New(fault.BrowserUnavailable, "the Grid at %s has no Chrome or Edge. Add a node with one.", s)
		}
		select {
		case <-time.After(statusEvery):
		case <-ctx.Done():
			return "", s.full()
		}
	}
}

func (s server) full() error {
	return fault.New(fault.BrowserUnavailable,
		"the Grid at %s had no free slot in time. Add nodes, run fewer sessions at once, or raise attachTimeoutMs.", s)
}
