package capture

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/report"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts/plugins"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

const (
	metaFile       = "meta.json"
	screenshotFile = "screenshot.png"
)

// textFiles are in every bundle.
func textFiles() []string {
	return []string{
		metaFile, "dom.html", "dom.json", "styles.json", "selectors.md", "network.jsonl", "api.md", "README.md",
		"openapi.json", "api.d.ts", "network.har", report.FileName,
	}
}

// Options say what goes into a bundle, and where.
type Options struct {
	ReadOptions
	// Folder is the site's folder, in which the bundle gets one of its own.
	Folder string
	// Traffic gives what was recorded. It is called once the redactor knows the page's secrets.
	Traffic func(context.Context) (traffic.Export, error)
	// Screenshot takes a PNG of the whole page. It is nil if none is wanted.
	Screenshot func(context.Context) (act.Shot, error)
	// Serializers are the user's serialize modules. A failure of one becomes a gap.
	Serializers []plugins.Module
}

// Bundle is a capture on disk.
type Bundle struct {
	Dir      string       `json:"dir"`
	Files    []string     `json:"files"`
	Nodes    int          `json:"nodes"`
	Requests int          `json:"requests"`
	Gaps     []record.Gap `json:"gaps"`
}

// Capture writes a bundle of the page. After an error nothing of it is left.
func (s Source) Capture(ctx context.Context, options Options) (Bundle, error) {
	name := time.Now().Format("20060102-150405")
	folder, err := newDraft(options.Folder)
	if err != nil {
		return Bundle{}, err
	}
	defer folder.discard()

	c := &capturing{options: options, folder: folder, hostFiles: map[string][]byte{}}
	options.Styles = true
	if c.Reading, err = s.walk(ctx, options.ReadOptions); err != nil {
		return Bundle{}, err
	}
	defer c.Close(ctx)
	for _, step := range []func(context.Context) error{c.collect, c.rank, c.serialize, c.writeHostFiles} {
		if err := step(ctx); err != nil {
			return Bundle{}, err
		}
	}
	c.bundle.Dir, err = folder.publish(name)
	return c.bundle, err
}

// capturing is a capture under way.
type capturing struct {
	*Reading
	options    Options
	folder     draft
	endpoints  []netlog.Endpoint
	encodedLog []byte
	hostFiles  map[string][]byte // all but the text files
	bundle     Bundle
}

// collect asks for what the walk does not give.
func (c *capturing) collect(ctx context.Context) error {
	var asking sync.WaitGroup
	asking.Go(func() { c.Meta.Frameworks = c.frameworks(ctx) })
	exported, err := c.options.Traffic(ctx)
	asking.Wait()
	if err != nil {
		return err
	}
	c.endpoints, c.encodedLog = exported.Log.Endpoints, record.Encode(exported.Log.Code)
	c.Meta.Requests = len(exported.Log.Entries)
	for _, detail := range exported.Gaps {
		c.addGap("network", "%s", detail)
	}
	for _, body := range exported.Bodies {
		c.addFile(body.Name, []byte(body.Text))
	}
	return nil
}

// serialize writes the text files while the page is asked its last questions, whose answers seldom change
// the module's input. If they do, it writes the files again.
func (c *capturing) serialize(ctx context.Context) error {
	if c.options.Screenshot != nil {
		c.addFile(screenshotFile, nil)
	}
	expected := c.message()
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.writeTextFiles(groupCtx, expected) })
	group.Go(func() error {
		if err := c.confirmShortlist(groupCtx); err != nil {
			return err
		}
		c.photograph(groupCtx)
		return c.runSerializers(groupCtx)
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if final := c.message(); !bytes.Equal(final, expected) {
		if err := c.folder.empty(); err != nil {
			return err
		}
		return c.writeTextFiles(ctx, final)
	}
	return nil
}

func (c *capturing) photograph(ctx context.Context) {
	if c.options.Screenshot == nil {
		return
	}
	shot, err := c.options.Screenshot(ctx)
	if err != nil {
		c.addGap("screenshot", "There is no screenshot: %s", c.source.Redactor.Text(fault.From(err).Message))
		c.Meta.Files = slices.DeleteFunc(c.Meta.Files, func(name string) bool { return name == screenshotFile })
		delete(c.hostFiles, screenshotFile)
		return
	}
	if c.hostFiles[screenshotFile] = shot.Data; shot.Cut {
		c.addGap("screenshot", "screenshot.png has only the top left %dx%d pixels of the page.", shot.Width, shot.Height)
	}
}

func (c *capturing) addFile(name string, data []byte) {
	c.hostFiles[name], c.Meta.Files = data, append(c.Meta.Files, name)
}

func (c *capturing) message() []byte {
	return record.AppendSection(c.Encode(), netlog.Tag, c.encodedLog)
}

func (c *capturing) writeTextFiles(ctx context.Context, message []byte) error {
	var meta []byte
	err := c.source.run(ctx, plugins.Serialize, message, func(name string, data []byte) error {
		if name == metaFile {
			meta = append(meta, data...)
		}
		return c.folder.append(name, data)
	})
	if err != nil {
		return err
	}
	// The module has the last word on the counts and the gaps.
	if err := jsonx.Unmarshal(meta, &c.bundle); err != nil {
		return plugins.Serialize.Failure("wrote a bad %s: %v", metaFile, err)
	}
	return nil
}

func (c *capturing) writeHostFiles(ctx context.Context) (err error) {
	if c.hostFiles[screenshotFile] != nil {
		c.remeasure(ctx)
	}
	c.Meta.Gaps, c.bundle.Files = c.bundle.Gaps, append(textFiles(), c.Meta.Files...)
	if c.hostFiles[report.FileName], err = report.Render(&c.Record, c.endpoints, c.hostFiles[screenshotFile]); err != nil {
		return err
	}
	for name, data := range c.hostFiles {
		if err := c.folder.append(name, data); err != nil {
			return err
		}
	}
	return nil
}
