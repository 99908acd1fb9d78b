package page

import (
	"context"
	"fmt"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/internal/fault"
)

// Download is a file that the page is fetching, or has fetched.
type Download struct {
	ID, URL, Name string
	done          chan struct{}
	file          SavedFile
	err           error
}

// SavedFile is where a download ended up.
type SavedFile struct {
	Path  string
	Bytes int64
}

// Wait returns the file once it is whole.
func (d *Download) Wait(ctx context.Context) (SavedFile, error) {
	if !d.Finished() {
		select {
		case <-d.done:
		case <-ctx.Done():
			return SavedFile{}, context.Cause(ctx)
		}
	}
	return d.file, d.err
}

// downloadPatience is how long a reply waits for a file. A slower one is announced in a later reply.
const downloadPatience = 10 * time.Second

// WaitBriefly reports whether the download has finished, after as long a wait as a reply can afford.
func (d *Download) WaitBriefly(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, downloadPatience)
	defer cancel()
	_, _ = d.Wait(ctx) // String gives the outcome
	return d.Finished()
}

// Finished reports whether Wait would return at once.
func (d *Download) Finished() bool {
	select {
	case <-d.done:
		return true
	default:
		return false
	}
}

func (d *Download) String() string {
	switch {
	case !d.Finished():
		return fmt.Sprintf("Downloading %q. A later reply will give its path.", d.Name)
	case d.err != nil:
		return fmt.Sprintf("The download %q failed: %s", d.Name, fault.From(d.err).Message)
	}
	return fmt.Sprintf("Downloaded %q (%d bytes) to %s", d.Name, d.file.Bytes, d.file.Path)
}

func (p *Page) onBrowserEvent(event drivers.Event) {
	switch e := event.(type) {
	case drivers.DownloadBegan:
		// A popup that starts with a download never says what its frame is, but that has the tab's id.
		if e.TabID == p.Tab().ID || e.FrameID == p.Tab().ID || p.Frame(cdptypes.FrameID(e.FrameID)) != nil {
			p.beginDownload(e)
		}
	case drivers.DownloadEnded:
		p.mu.Lock()
		download := p.downloads[e.ID]
		delete(p.downloads, e.ID)
		p.mu.Unlock()
		if download != nil {
			go p.endDownload(download, e)
		}
	}
}

// MayBeDownload reports whether the page is a popup that was sent to an address and has got no document from it.
func (p *Page) MayBeDownload() bool {
	return p.Opener() != nil && locked(p, func() bool { return !p.main.described && p.main.url != "" && p.main.url != "about:blank" })
}

func (p *Page) beginDownload(began drivers.DownloadBegan) {
	// A tab that a link opened only to download is closed again, as Chrome does, and the file is its opener's.
	owner := p
	if p.Opener() != nil && p.main.loadState().documents == 0 && (p.URL() == "" || p.URL() == began.URL) {
		owner = p.Opener()
		p.forDownload.Store(true)
		defer func() {
			go func() { _ = p.Browser().CloseTab(context.Background(), p.Tab().ID) }() // Chrome may be first
		}()
	}
	download := &Download{ID: began.ID, URL: began.URL, Name: began.Name, done: make(chan struct{})}
	owner.mu.Lock()
	owner.downloads[began.ID] = download
	owner.mu.Unlock()
	owner.emit(download)
}

func (p *Page) endDownload(download *Download, ended drivers.DownloadEnded) {
	if ended.Failure != "" {
		download.err = fault.New(fault.NavigationFailed, "%s.", ended.Failure)
	} else {
		download.file.Path, download.file.Bytes, download.err = p.options.KeepDownload(download.Name, ended)
	}
	p.mu.Lock()
	close(download.done)
	p.keepNewsLocked(download)
	p.mu.Unlock()
	p.changed.Wake()
}
