package traffic

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/text/encoding/charmap"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

// workerPatience bounds the comparison of a service worker's copies with the server's, and the worker's update.
const workerPatience = 10 * time.Second

// ownFragment ends the addresses that sitehand itself fetches, which are no part of the page's traffic.
var ownFragment = sync.OnceValue(func() string { return "#" + rand.Text() })

// Load runs a navigation of the page. During a recording it sees to it that the page is the site's present build,
// and returns a note if that took something from the page, or failed.
//
// A service worker stays in use while its copies are the server's, since it may also answer the page's requests
// or add their credentials. If they are old, it is updated. Only if they are old even then is it bypassed.
func (r *Recorder) Load(ctx context.Context, navigate func(context.Context) (page.Navigation, error)) (_ page.Navigation, notes []string, _ error) {
	var following *subscriptions
	r.locked(func() { following, r.document = r.following, nil })
	if following != nil {
		following.uncached.Do(func() { following.add(r.page.BypassCache()) })
	}
	navigation, err := navigate(ctx)
	if following == nil || err != nil {
		return navigation, nil, err
	}
	old, served := r.oldCopies(ctx)
	if len(old) > 0 {
		updating, cancel := context.WithTimeout(ctx, workerPatience)
		defer cancel()
		_ = r.page.Main().Call(updating, "updateServiceWorker", nil) // The next load shows whether it worked.
		if err := r.loadAgain(ctx); err != nil {
			return navigation, nil, err
		}
		old, served = r.oldCopies(ctx)
	}
	if len(old) == 0 {
		return navigation, nil, nil
	}
	note := "The page is an old build: its service worker has old copies of " + some(old) + " , and it cannot be loaded without the worker."
	if served && r.bypassWorker(ctx, following) {
		note = "The page was loaded without its service worker, which has old copies of " + some(old) +
			" . Whatever the worker answers or adds to requests is missing."
		err = r.loadAgain(ctx)
	}
	r.locked(func() { r.buffer.answers.note = note })
	return navigation, []string{note}, err
}

func (r *Recorder) bypassWorker(ctx context.Context, following *subscriptions) bool {
	stop, err := page.Broadcast(ctx, r.page, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true},
		func(s *cdp.Session, _ cdp.Empty) {
			cdp.Start(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{})
		})
	following.add(stop)
	return err == nil
}

// oldCopies returns the addresses of the document, scripts and sheets that a service worker took from a cache and
// that differ on the server. If there are any, it also reports whether the server has the document.
func (r *Recorder) oldCopies(ctx context.Context) (old []string, served bool) {
	var document *Request
	var copies []*Request
	origin, _ := splitOrigin(r.page.URL())
	r.locked(func() { document, copies = r.document, slices.Collect(maps.Values(r.buffer.answers.byURL)) })
	if document == nil || document.Method != http.MethodGet {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, workerPatience)
	defer cancel()
	var comparing sync.WaitGroup
	for _, request := range copies {
		if !request.isCopyOfBuild() || request.Started.Before(document.Started) || !strings.HasPrefix(request.URL, origin+"/") {
			continue
		}
		comparing.Go(func() {
			readings, found := r.textOnServer(ctx, request)
			if copied, err := request.Body(ctx); found && err == nil {
				r.locked(func() {
					if slices.Contains(readings, readingOf(copied)) {
						delete(r.buffer.answers.byURL, request.URL)
					} else {
						old = append(old, request.URL)
					}
				})
			}
		})
	}
	comparing.Wait()
	if slices.Sort(old); len(old) > 0 {
		_, served = r.textOnServer(ctx, document)
	}
	return old, served
}

// readingOf allows for a copy that the browser could not decode, and has handed over as bytes.
func readingOf(copied []byte) string {
	if !utf8.Valid(copied) {
		copied, _ = charmap.XUserDefined.NewDecoder().Bytes(copied) // every byte has a character
	}
	return strings.TrimPrefix(string(copied), "\uFEFF")
}

// textOnServer gives several readings, since the browser hands a copy over decoded and does not say from what.
func (r *Recorder) textOnServer(ctx context.Context, request *Request) (readings []string, found bool) {
	err := r.page.Main().Call(ctx, "textOnServer", &readings, request.URL+ownFragment(), request.headers.get("accept"))
	return readings, err == nil
}

// loadAgain loads the latest document anew, and leaves what that one did out of the recording.
func (r *Recorder) loadAgain(ctx context.Context) error {
	var document *Request
	r.locked(func() { document = r.document })
	forget := sync.OnceFunc(func() { r.forgetSince(document.Started) })
	defer r.page.Listen(func(event page.Event) {
		if e, ok := event.(page.Navigated); ok && !e.SameDocument && e.Frame.Parent() == nil {
			forget()
		}
	})()
	navigation, err := r.page.Navigate(ctx, document.URL+document.fragment, page.Usable)
	if err == nil && navigation.LoaderID == "" { // It only went to the fragment.
		return r.page.Reload(ctx, false, page.Usable)
	}
	return err
}

// forgetSince is for the moment at which a new document arrives, before it has asked for anything.
func (r *Recorder) forgetSince(start time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	since := func(x *exchange) bool { return !x.Started.Before(start) }
	r.buffer.remove(since)
	for id, x := range r.open {
		if since(x) {
			delete(r.open, id)
			r.buffer.drop(x)
		}
	}
	maps.DeleteFunc(r.buffer.answers.byURL, func(_ string, request *Request) bool {
		return request != r.document && !request.Started.Before(start)
	})
}
